import gzip

import openpyxl
import pytest

from smolmix import InputError
from smolmix.files.pairs import read_glossary, read_pairs

PAIRS = [("haan, theek hai, bhejo", "Yes, fine, send it."), ("kal aana", "Come tomorrow.")]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("bare.tsv", "{}\t{}\n{}\t{}\n"),
        ("bare.csv", '"{}","{}"\r\n\r\n{},{}\r\n'),
        ("excel.csv", "\ufeffMy pairs;\r\nHinglish;English\r\n{};{}\r\n{};{}\r\n;\r\n"),
        ("turned.tsv", "English\tHinglish\n{1}\t{0}\n{3}\t{2}\n"),
        ("wide.tsv", "id\tTranslation\tText\tnote\n1\t{1}\t{0}\n2\t{3}\t{2}\tok\n"),
        ("lines.jsonl", '{{"source": "{}", "target": "{}"}}\n{{"source": "{}", "target": "{}"}}\n'),
        ("packed.tsv.gz", "{}\t{}\n{}\t{}\n"),
    ],
)
def test_pairs_are_read_however_they_are_saved(tmp_path, name, layout):
    content = layout.format(*PAIRS[0], *PAIRS[1]).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert read_pairs(tmp_path / name) == PAIRS


def test_a_first_pair_that_looks_like_a_header_is_kept(tmp_path):
    (path := tmp_path / "p.tsv").write_text("sandesh\tmessage\nkal aana\tCome tomorrow.\n")
    assert read_pairs(path)[0] == ("sandesh", "message")


def test_columns_can_be_named(tmp_path):
    (path := tmp_path / "p.csv").write_text("id,a,b\n1,kal aana,Come tomorrow.\n")
    assert read_pairs(path, columns=("a", "b")) == PAIRS[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "no pairs"), ("a\tb\nkal aana\n", "kal aana"), ("a\tb\tc\n", "2 columns"), ("x\ty\tenglish\n", "named")],
)
def test_a_faulty_file_names_its_fault(tmp_path, content, message):
    (path := tmp_path / "p.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_pairs(path)


def test_a_glossary_is_the_same_in_every_format(tmp_path):
    (tmp_path / "g.txt").write_text("Suraj Nagar\nkhata\twallet\n")
    (tmp_path / "g.csv").write_text("term,translation\nSuraj Nagar,\nkhata,wallet\n")
    (tmp_path / "bare.csv").write_text("Suraj Nagar\nkhata,wallet\n")
    (tmp_path / "g.json").write_text('{"Suraj Nagar": null, "khata": "wallet"}')
    book = openpyxl.Workbook()
    book.active.append(["Suraj Nagar"])
    book.active.append(["khata", "wallet"])
    book.save(tmp_path / "g.xlsx")
    for path in tmp_path.iterdir():
        assert read_glossary(path) == {"Suraj Nagar": None, "khata": "wallet"}, path.name
