import json
import os
import pty
import subprocess
import sys

import pytest

from smolmix import translate


def test_a_text_is_translated(smolmix_cli):
    assert smolmix_cli("translate", "kal aana", "--beam", 2).stdout == translate("kal aana", beam=2) + "\n"


def test_a_line_comes_out_for_each_line(smolmix_cli):
    result = smolmix_cli("translate", input="\ufeffkal aana\r\n\r\n订单\nFine.".encode())
    assert result.stdout_bytes.decode() == f"{translate('kal aana')}\r\n\r\n订单\nFine.\n"
    assert "unsupported: 1" in result.stderr


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        (["translate"], {"text", "label", "confidence", "alternatives"}),
        (["tag"], {"text", "label", "shares", "cmi", "switches", "words"}),
        (["transliterate", "--to", "hi"], {"text", "alternatives"}),
    ],
)
def test_json_is_the_same_from_a_pipe_and_a_file(smolmix_cli, tmp_path, command, fields):
    (path := tmp_path / "in.txt").write_text("kal aana\nok\n")
    piped = smolmix_cli(*command, "--json", input=path.read_text()).stdout
    assert [json.loads(line).keys() for line in piped.splitlines()] == [fields, fields]
    assert smolmix_cli(*command, "--json", "-i", path).stdout == piped


def test_tags_are_plain_in_a_pipe_and_coloured_on_a_terminal(smolmix_cli):
    assert smolmix_cli("tag", "Vamos al mall").stdout == "mixed\tVamos/es al/es mall/en\n"
    ours, its = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "smolmix", "tag", "Vamos al mall"],
        stdout=its,
        check=True,
        env=os.environ | {"NO_COLOR": ""},
    )
    assert b"mVamos\x1b[0m" in os.read(ours, 1000)


def test_a_slow_pipe_gets_each_answer_at_once():
    command = [sys.executable, "-m", "smolmix", "translate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Fine.", file=process.stdin, flush=True)
        assert process.stdout.readline() == "Fine.\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["translate"], b"ok\nma\xf1ana\n", "Line 2 of the input is not UTF-8"),
        (["translate", "x", "--model", "nowhere"], None, "not a model folder"),
        (["translate", "x", "--beam", "0"], None, "beam must be"),
        (["translate", "x", "-o", "out.txt"], None, "--input"),
        (["search", "nowhere.idx", "x"], None, "no index"),
    ],
)
def test_a_mistake_is_one_clear_message(smolmix_cli, arguments, stdin, message):
    result = smolmix_cli(*arguments, input=stdin)
    assert result.exit_code != 0
    assert message in result.stderr
