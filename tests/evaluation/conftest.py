import pytest

PAIRS = [
    ("mera order nahi aaya", "My order has not come."),
    ("mujhe paani chahiye", "I need some water."),
    ("kal <b>phone</b> karna $x_$", "Call me tomorrow."),
    ("mera phone aur uska charger dono broken hain", "My phone and its charger are both broken."),
]


@pytest.fixture
def test_file(tmp_path):
    (path := tmp_path / "set.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS))
    return path


@pytest.fixture
def perfect(tmp_path):
    (path := tmp_path / "perfect.txt").write_text("".join(f"{b}\n" for _, b in PAIRS))
    return path
