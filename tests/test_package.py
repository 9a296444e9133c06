import pickle
import subprocess
import sys

import pytest

import smolmix
from smolmix.extras import require


def test_the_core_loads_no_extra():
    code = "import sys, smolmix.cli; smolmix.translate('kal aana'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in loaded
    assert {"torch", "lancedb", "fastapi", "pyarrow", "wordfreq"}.isdisjoint(loaded)


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(smolmix.SmolmixError, match=r"pip install '\.\[search\]'"):
        require("search", "no_such_module")


def test_the_functions_can_be_sent_to_other_processes():
    english = smolmix.translate("kal aana")
    assert pickle.loads(pickle.dumps(smolmix.translate))("kal aana") == english
