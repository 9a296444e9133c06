import pytest

from smolmix import InputError
from smolmix.files.folders import convert_folder


def test_an_interrupted_folder_resumes_at_the_file_that_it_had_reached(tmp_path):
    (source := tmp_path / "in").mkdir()
    for name in "abc":
        (source / f"{name}.txt").write_text(name)
    calls = []

    def convert(file, output):
        calls.append(file.stem)
        if calls == ["a", "b"]:
            raise KeyboardInterrupt
        output.write_text(file.read_text().upper())

    with pytest.raises(KeyboardInterrupt):
        convert_folder(convert, source, tmp_path / "out", "")
    convert_folder(convert, source, tmp_path / "out", "")
    assert calls == ["a", "b", "b", "c"]
    assert {file.name: file.read_text() for file in (tmp_path / "out").iterdir()} == {
        f"{n}.txt": n.upper() for n in "abc"
    }


def test_the_output_cant_lie_in_the_input(tmp_path):
    with pytest.raises(InputError, match="inside"):
        convert_folder(print, tmp_path, tmp_path / "out", "")
