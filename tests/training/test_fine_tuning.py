from itertools import product

import pytest

from smolmix import Tagger, Translator

THINGS = {"kitab": "ledger", "gaadi": "trolley", "chabi": "fob", "dabba": "crate", "kagaz": "docket"}
ORDERS = {"{} lao": "Fetch the {}.", "{} bhejo": "Dispatch the {}.", "{} kahan hai": "Where is the {}?"}
ORDERS |= {"{} mat lao": "Don't fetch the {}.", "mera {} do": "Give me my {}.", "{} dekho": "Inspect the {}."}
PAIRS = [(a.format(thing), b.format(THINGS[thing])) for thing, (a, b) in product(THINGS, ORDERS.items())]


def written(path, pairs):
    path.write_text("".join(f"{a},{b}\n" for a, b in pairs))
    return path


def test_a_users_pairs_change_the_model_and_leave_the_rest(smolmix_cli, tmp_path):
    result = smolmix_cli("train", written(tmp_path / "mine.csv", PAIRS), "-o", tmp_path / "run")
    before, after = (float(word) for word in result.stderr.splitlines()[-1].split() if "." in word)
    assert after > before + 20
    assert (tmp_path / "run/loss.png").exists()
    model = result.stdout.strip()
    assert Translator(model).translate("dabba bhejo") == "Dispatch the crate."
    assert "refund" in Translator(model).translate("no me llegó el reembolso")
    assert Tagger(model).tag(text := "Vamos al mall later").switches == Tagger().tag(text).switches
    assert "other pairs" in smolmix_cli("train", written(tmp_path / "b.csv", PAIRS[3:]), "-o", tmp_path / "run").stderr


@pytest.mark.parametrize(
    ("pairs", "message"), [(PAIRS[:5], "at least 20"), ([p[::-1] for p in PAIRS], "wrong way round")]
)
def test_unusable_pairs_are_refused(smolmix_cli, tmp_path, pairs, message):
    assert message in smolmix_cli("train", written(tmp_path / "mine.csv", pairs), "-o", tmp_path / "run").stderr
