import pytest

from smolmix import InputError, translate

TERMS = {"Dhanvarsha": None, "bachat khata": "Saver account", "recharge": "top-up", "kal": "KAL", "Galaxy S24": None}


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("dhanvarsha ka paisa nahi aaya", "Dhanvarsha"),
        ("DHANWARSHA ka paisa nahi aaya", "Dhanvarsha"),
        ("dhnvrsha ka paisa nahi aaya", "Dhanvarsha"),
        ("dhan varsha ka paisa nahi aaya", "Dhanvarsha"),
        ("धनवर्षा का पैसा नहीं आया", "Dhanvarsha"),
        ("தன்வர்ஷா பணம் வரல", "Dhanvarsha"),
        ("mera bachat-khaata band ho gaya", "Saver account"),
        ("मेरा रिचार्ज नहीं हुआ", "top-up"),
        ("rechargeku panam poiduchu", "top-up"),
        ("mera galaxy s24 garam hota hai", "Galaxy S24"),
        ("My recharge failed.", "My top-up failed."),
        ("bachat khata", "Saver account"),
    ],
)
def test_a_term_is_found_in_any_spelling(source, wanted):
    assert wanted in translate(source, glossary=TERMS)


@pytest.mark.parametrize("source", ["Please call me.", "usne khana khaya", "dhan nahi mila", "galaxy s25 chahiye"])
def test_other_words_are_left_to_the_model(source):
    assert translate(source, glossary=TERMS) == translate(source)


def test_a_term_holds_through_english_into_bengali():
    assert "সঞ্চয়ী" in translate("mera bachat khata band hai", to="bn", glossary={"bachat khata": "সঞ্চয়ী"})
    assert "Suraj Nagar" in translate("I live in Suraj Nagar.", to="bn", glossary=["Suraj Nagar"])


def test_the_command_reads_a_file(smolmix_cli, tmp_path):
    (path := tmp_path / "terms.csv").write_text("recharge,top-up\n")
    assert "top-up" in smolmix_cli("translate", "recharge nahi hua", "--glossary", path).stdout


@pytest.mark.parametrize("glossary", ["recharge", 5, {"": "x"}, {"a": 1}, [None]])
def test_a_faulty_glossary_is_refused(glossary):
    with pytest.raises(InputError, match="glossary"):
        translate("kal aana", glossary=glossary)
