"""Keys that the many Latin spellings of one word share."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_SAME_SOUND = {
    "ph": "f", "bh": "v", "w": "v", "zh": "l", "z": "j", "q": "k", "x": "ks", "ee": "i", "oo": "u",
    "cch": "s", "ch": "s", "ce": "se", "cce": "se", "ci": "si", "cci": "si", "c": "k", "'": "",
}  # fmt: skip
_SPELLED = re.compile("|".join(sorted(_SAME_SOUND, key=len, reverse=True)))
_INNER_VOWEL = re.compile(r"\B[aeiou]\B")
_WEAK = re.compile(r"(?<=[^aeiou])h+|(?<=[aeiou])h+$")
_REPEATED = re.compile(r"(.)\1+")
_UNVOICED = str.maketrans("gdbvj", "ktpps", "aeiouy")


def strip_accents(word: str) -> str:
    """
    >>> strip_accents("teléfono")
    'telefono'
    """
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


def without_inner_vowels(word: str) -> str:
    """
    >>> without_inner_vowels("abhi"), without_inner_vowels("kitab")
    ('abhi', 'ktb')
    """
    return _INNER_VOWEL.sub("", word)


def stems(word: str, length: int) -> tuple[str, str]:
    """The start of an Indic word, as it is and with the virama that a vowel of the ending may have replaced."""
    return word[:length], word[:length] + chr(ord(word[0]) & ~0x7F | 0x4D)


def native_form(word: str) -> str:
    """A word of an Indic script in one encoding, without the joiners that only affect how it is drawn."""
    return unicodedata.normalize("NFC", word.replace("\u200c", "").replace("\u200d", ""))


def sound_key(word: str) -> str:
    """A lower-case Latin word with one spelling for each sound.

    >>> sound_key("theek"), sound_key("tik")
    ('tik', 'tik')
    """
    spelled = _SPELLED.sub(lambda letters: _SAME_SOUND[letters[0]], strip_accents(word))
    return _REPEATED.sub(r"\1", _WEAK.sub("", spelled))


def skeleton(key: str) -> str:
    """A sound key's consonants, voiced or not, which outlast even chat spelling.

    >>> {skeleton(sound_key(word)) for word in ("delivery", "dilivari", "dlvry")}
    {'tlpr'}
    """
    return "a" * key.startswith(tuple("aeiou")) + _REPEATED.sub(r"\1", key.translate(_UNVOICED))
