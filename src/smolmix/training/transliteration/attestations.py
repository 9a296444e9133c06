"""The table of what people mean by a spelling: what the corpora show, and the short forms of chat."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from smolmix.text.languages import SCRIPTED
from smolmix.training.data.noise import INNER_VOWEL
from smolmix.training.data.spellings import by_rule

# Frequencies are in tenths of a power of ten, in a billion words.
_KNOWN, _COMMON, _TENFOLD = 35, 48, 10
_SMALL_SIGNS = re.compile("[\u0901\u0902]$|\u093c")
"""A final nasal sign, and the nukta."""


def attested_spellings(
    pairs: Counter[tuple[str, str]], frequencies: Mapping[str, int], standard: Mapping[str, str], language: str
) -> dict[str, dict[str, int]]:
    attested: dict[str, Counter[str]] = defaultdict(Counter)
    for (latin, native), times in pairs.items():
        # A rare word's one spelling is left to the joint model, which has seen it.
        if times > 1 or frequencies.get(native, 0) >= _KNOWN:
            attested[latin][standard.get(native, native)] += times

    # A guess fills only a gap, and a spelling that two words might have goes to the commoner.
    usual = {native: latin for (latin, native), _ in reversed(pairs.most_common())}
    for native, frequency in frequencies.items():
        if frequency >= _COMMON and native not in standard:
            for latin in _guesses(native, usual.get(native) or by_rule(native), language):
                if len(latin) > 1 and latin not in attested:
                    attested[latin][native] = 2 ** ((frequency - _COMMON) // 5 + 2)
    return {latin: dict(meant) for latin, meant in attested.items()}


def standard_forms(frequencies: Mapping[str, int]) -> dict[str, str]:
    """Words that are only a far commoner word with a dot left off, such as नही for नहीं."""
    return {
        bare: native
        for native, frequency in reversed(list(frequencies.items()))
        if frequency >= _COMMON and frequency >= frequencies.get(bare := _SMALL_SIGNS.sub("", native), 100) + _TENFOLD
    }


def _guesses(native: str, latin: str, language: str) -> Iterator[str]:
    for letter, alternate in SCRIPTED[language].alternates:
        if letter in native:
            yield by_rule(native.replace(letter, alternate))
    yield INNER_VOWEL.sub("", latin)
    yield INNER_VOWEL.sub(lambda vowel: vowel[0] * (vowel[0] != "a"), latin)
