import json
import shutil

import pytest

from smolmix import ModelError, Translator
from smolmix.runtime.folder import SHIPPED


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "my model")


def test_a_copied_folder_translates_alike(folder):
    assert Translator(folder).translate("kal aana") == Translator().translate("kal aana")


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="upgrade"):
        Translator(folder)


@pytest.mark.parametrize("name", ["model.json", "pieces.model", "lexicon.json", "weights.safetensors", "decoder.onnx"])
def test_a_damaged_file_is_a_clear_error(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match="my model"):
        Translator(folder).translate("मेरा सामान")
