"""How a model spells words: every script folded into one alphabet, but for the script that it writes."""

import re
import unicodedata

import msgspec

from smolmix.text.languages import ENGLISH, SCRIPTED, is_ending, language_of_script
from smolmix.text.romanize import romanize
from smolmix.text.sentences import STOPS
from smolmix.text.spelling import native_form, stems, strip_accents

_ALPHABET = "abcdefghijklmnopqrstuvwxyzßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþ'.,!?…;:\"()/&¿¡-"
STRETCHED = re.compile(r"([a-z])\1{2,}")

_LONGEST_WORD = 40
_SHORTEST_LOAN, _LONGEST_ENDING = 4, 12
_MARKS = str.maketrans("‘’“”«»–—।॥", '\'\'""""--..', "\u00ad\u200c\u200d")
_OUTSIDE_ALPHABET = re.compile(f"[^{re.escape(_ALPHABET)}]")


class Lexicon(msgspec.Struct, frozen=True):
    romanized: dict[str, str] = {}
    """Native words that people type otherwise than the rules do."""
    loans: dict[str, str] = {}
    """English words and names in native script."""
    cased: dict[str, str] = {}
    """Words that no form describes, such as `WhatsApp`, by their lower case."""
    english: frozenset[str] = frozenset()
    """Common English words."""
    target: str = ENGLISH
    """The language that the model writes."""

    @property
    def alphabet(self) -> str:
        """Every character that `fold` can give."""
        if not (script := SCRIPTED.get(self.target)):
            return _ALPHABET
        block = map(chr, range(script.block, script.block + 0x80))
        return _ALPHABET + script.full_stop + "".join(c for c in block if unicodedata.category(c)[0] in "LM")

    def romanize(self, word: str) -> str:
        """
        >>> Lexicon(loans={"பார்சல்": "parcel"}).romanize("பார்சலில்")
        'parcelil'
        """
        word = native_form(word)
        if known := self.loans.get(word) or self.romanized.get(word):
            return known
        for cut in range(len(word) - 1, max(_SHORTEST_LOAN, len(word) - _LONGEST_ENDING) - 1, -1):
            loan = next(filter(None, map(self.loans.get, stems(word, cut))), None)
            if loan and is_ending(ending := romanize(word[cut:]), word):
                return loan + ending
        return romanize(word)

    def fold(self, word: str) -> str:
        """A word or a mark as the network reads it: in lower case and in the model's alphabet.

        >>> [Lexicon().fold(word) for word in ("नहीं", "Plzzzz", "?!?")]
        ['nahin', 'plzz', '?']
        """
        script = SCRIPTED.get(self.target)
        if script and (word == script.full_stop or language_of_script(word[0]) == self.target):
            return unicodedata.normalize("NFC", word.replace("\u200c", ""))[:_LONGEST_WORD]
        if word[0] in STOPS:
            return next((stop for stop in "?!" if stop in word), "…" if word[:2] == ".." else word[0]).translate(_MARKS)
        if not word.isascii():
            word = self.romanize(unicodedata.normalize("NFKC", word[: 2 * _LONGEST_WORD]).translate(_MARKS))
        if word[:1] in (",", "-"):
            return word[0]
        word = STRETCHED.sub(r"\1\1", word).lower()[:_LONGEST_WORD]
        word = _OUTSIDE_ALPHABET.sub(lambda letter: strip_accents(letter[0]), word)
        return _OUTSIDE_ALPHABET.sub("þ", word) or "þ"
