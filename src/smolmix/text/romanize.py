"""Indic words in Latin letters, by rule, the way people type them."""

import unicodedata
from functools import cache

import regex

from smolmix.text.languages import SCRIPTED, Script, language_of_script

# The Indic blocks of Unicode share one layout, so a letter's offset in its block gives its sound.
# A sound is one character: a capital is a long vowel or an aspirate, `ə` the vowel that a bare
# consonant carries, `M` and `~` nasal signs, `.` the nukta, and `_` a gap in the layout.
_VOWELS = dict(enumerate("aAiIuUṛ_eeEYooOW", start=0x05))
_CONSONANTS = dict(enumerate("kKgGṅcCjJñṭṬḍḌntTdDnnpPbBmyrṟllḻvSṣsh", start=0x15))
_VOWEL_SIGNS = dict(enumerate("AiIuUṛṛeeEYooOW", start=0x3E)) | {0x4D: ""}
_SIGNS = {0x01: "~", 0x02: "M", 0x03: "H", 0x4E: "t", 0x50: "om", 0x70: "rə", 0x71: "və"}
_NUKTA = 0x3C

_CLASSES = {"{V}": "[əaAiIuUṛeEYoOW]", "{C}": f"[{''.join(_CONSONANTS.values())}zfẏĉ]"}
_TYPED = str.maketrans(
    dict(zip("əAIUEOṅñṭḍṟMHĉ", "aaiueonntdrnhc", strict=True))
    | {sound: f"{sound.lower()}h" for sound in "KGCJTDPBS"}
    | {"c": "ch", "Ṭ": "th", "Ḍ": "dh", "ṣ": "sh", "ḻ": "zh", "ṛ": "ri", "Y": "ai", "W": "au"}
    | {"_": "", ".": "", "~": ""}
)


def romanize(word: str) -> str:
    """One word of one Indic script in Latin letters. Any other word comes back as it is.

    >>> [romanize(word) for word in ("समझना", "வரல", "এখন")]
    ['samajhna', 'varala', 'ekhon']
    """
    code = language_of_script(word[0])
    if code is None:
        return word
    script = SCRIPTED[code]
    sounds = _sounds(unicodedata.normalize("NFC", word), script.block)
    for pattern, replacement in _rewrites(script):
        sounds = pattern.sub(replacement, sounds)
    return sounds.translate(_TYPED)


def _sounds(word: str, block: int) -> str:
    sounds: list[str] = []
    for offset in (ord(letter) - block for letter in word):
        after_consonant = sounds[-1:] == ["ə"]
        if offset in _CONSONANTS:
            sounds += (_CONSONANTS[offset], "ə")
        elif offset in _VOWEL_SIGNS and after_consonant:
            sounds[-1] = _VOWEL_SIGNS[offset]
        elif offset == _NUKTA and after_consonant:
            sounds.insert(-1, ".")
        else:
            sounds.append(_VOWELS.get(offset) or _VOWEL_SIGNS.get(offset) or _SIGNS.get(offset, ""))
    return "".join(sounds)


@cache
def _rewrites(script: Script) -> list[tuple[regex.Pattern[str], str]]:
    return [
        (regex.compile(regex.sub(r"\{[VC]\}", lambda name: _CLASSES[name[0]], pattern)), replacement)
        for pattern, replacement in script.rewrites
    ]
