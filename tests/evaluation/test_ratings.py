import csv

import pytest

from smolmix import InputError
from smolmix.evaluation.ratings import read_ratings


@pytest.fixture
def folder(smolmix_cli, test_file, perfect, tmp_path):
    (poor := tmp_path / "poor.txt").write_text("=bad 1\nbad 2\nbad 3\nbad 4\n")
    smolmix_cli("rate", "draw", tmp_path / "rating", test_file, "--outputs", perfect, "--outputs", poor, "--raters", 2)
    return tmp_path / "rating"


def sheet(folder, rater):
    return list(csv.reader((folder / f"sheets/rater-{rater}.csv").read_text("utf-8-sig").splitlines()))


def fill(folder, rater, marks, delimiter=","):
    header, *rows = sheet(folder, rater)
    with (folder / f"sheets/rater-{rater}.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *(row[:3] + marks(row[2]) for row in rows)])


def test_sheets_are_blind_and_each_in_its_own_order(folder):
    first, second = sheet(folder, 1), sheet(folder, 2)
    assert first != second
    assert sorted(first) == sorted(second)
    assert len(first) == 1 + 8
    assert "poor" not in str(first)
    assert "'=bad 1" in {row[2] for row in first}


def test_ratings_add_up_as_in_a_worked_example(folder, smolmix_cli, test_file, tmp_path):
    fill(folder, 1, lambda text: ["2", "1", "x"] if "bad" in text else ["5", "5"])
    fill(folder, 2, lambda text: ["2", text[-1]] if "bad" in text else ["5", "5", "0"], delimiter=";")
    ratings = read_ratings(folder)
    right, poor = ratings.systems.values()
    assert right.scales == {"fluency": (5, 0), "adequacy": (5, 0)}
    assert poor.scales["adequacy"] == pytest.approx((1.75, 3.182 * 0.6455 / 2), abs=1e-3)  # Of 1, 1.5, 2 and 2.5.
    assert (poor.errors["mistranslation"], right.errors["mistranslation"]) == (50, 0)
    # The squared differences have a mean of 14 / 8 within items, and of 2 * 51.75 / 15 among all the marks.
    assert ratings.agreement == pytest.approx({"fluency": 1, "adequacy": 1 - (14 / 8) / (2 * 51.75 / 15)})
    assert "1.75 ± 1.03" in smolmix_cli("rate", "score", folder).stdout
    smolmix_cli("evaluate", test_file, "--ratings", folder, "--report", tmp_path / "r.html")
    assert "Fluency and adequacy" in (tmp_path / "r.html").read_text()


def test_faults_are_named_and_sheets_never_overwritten(folder, smolmix_cli, test_file):
    with pytest.raises(InputError, match="rated yet"):
        read_ratings(folder)
    fill(folder, 1, lambda _: ["6", "1"])
    with pytest.raises(InputError, match=r"rater-1\.csv, item-.*1 to 5"):
        read_ratings(folder)
    assert "not empty" in smolmix_cli("rate", "draw", folder, test_file).stderr
