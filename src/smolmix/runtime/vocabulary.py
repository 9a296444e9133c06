"""Tokens to the network's numbers and back, for training and inference alike."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from smolmix.errors import ModelError
from smolmix.runtime.folder import LEXICON, PIECES
from smolmix.text.languages import is_ending
from smolmix.text.romanize import romanize
from smolmix.text.sentences import STOPS
from smolmix.text.spelling import native_form, skeleton, sound_key, strip_accents
from smolmix.text.tokens import MARK, WORD, Token

PAD, UNK, START, END, MASK, SPAN, FIRST_SLOT = range(7)
SLOTS = 12
"""The most protected spans in one input. Each gets a placeholder of its own; in the context, `SPAN`."""
RESERVED = FIRST_SLOT + SLOTS

ALPHABET = "abcdefghijklmnopqrstuvwxyzßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþ'.,!?…;:\"()/&¿¡-"

LOWER, TITLE, UPPER, GLUED, FORMS = 0, 1, 2, 3, 6
"""Pieces are lower-case. A word's form is its case, plus `GLUED` if no space comes before it."""

PIECE, FORM, POSITION, FIRST_KEY, COLUMNS = 0, 1, 2, 3, 7
"""The columns of an encoded source, which has a row for each piece. The last four hash the word's
sound, consonants, beginning and ending, so that a new spelling of a known word is not a stranger."""

_CONTEXT_PIECES = 24
_LONGEST_WORD = 40
_SHORTEST_LOAN, _LONGEST_ENDING = 4, 12
_MARKS = str.maketrans("‘’“”«»–—।॥", '\'\'""""--..', "\u00ad\u200c\u200d")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_OUTSIDE_ALPHABET = re.compile(f"[^{re.escape(ALPHABET)}]")

Array = NDArray[np.int64]


class Lexicon(msgspec.Struct, frozen=True):
    romanized: dict[str, str] = {}
    """Native words that people type otherwise than the rules do."""
    loans: dict[str, str] = {}
    """English words and names in native script."""
    cased: dict[str, str] = {}
    """Words that no form describes, such as `WhatsApp`, by their lower case."""
    english: frozenset[str] = frozenset()
    """Common English words."""

    def romanize(self, word: str) -> str:
        """
        >>> Lexicon(loans={"பார்சல்": "parcel"}).romanize("பார்சலில்")
        'parcelil'
        """
        word = native_form(word)
        if known := self.loans.get(word) or self.romanized.get(word):
            return known
        for cut in range(len(word) - 1, max(_SHORTEST_LOAN, len(word) - _LONGEST_ENDING) - 1, -1):
            virama = chr(ord(word[0]) & ~0x7F | 0x4D)  # A vowel of the ending takes its place.
            loan = self.loans.get(word[:cut]) or self.loans.get(word[:cut] + virama)
            if loan and is_ending(ending := romanize(word[cut:]), word):
                return loan + ending
        return romanize(word)

    def fold(self, word: str) -> str:
        """A word or a mark as the network reads it: in lower case and in the model's alphabet.

        >>> [Lexicon().fold(word) for word in ("नहीं", "Plzzzz", "?!?")]
        ['nahin', 'plzz', '?']
        """
        if word[0] in STOPS:
            return next((stop for stop in "?!" if stop in word), "…" if word[:2] == ".." else word[0]).translate(_MARKS)
        if not word.isascii():
            word = self.romanize(unicodedata.normalize("NFKC", word[: 2 * _LONGEST_WORD]).translate(_MARKS))
        if word[:1] in (",", "-"):
            return word[0]
        word = _STRETCHED.sub(r"\1\1", word).lower()[:_LONGEST_WORD]
        word = _OUTSIDE_ALPHABET.sub(lambda letter: strip_accents(letter[0]), word)
        return _OUTSIDE_ALPHABET.sub("þ", word) or "þ"


class Source(msgspec.Struct, frozen=True):
    """One input: a sentence's pieces, then `END`, then the pieces of its context."""

    rows: Array
    starts: list[int]
    """The row of each token's first piece and, last, that of `END`."""
    spans: dict[int, Token]
    """The protected span behind each placeholder."""

    @property
    def length(self) -> int:
        """The number of rows before the context."""
        return self.starts[-1] + 1


class Vocabulary:
    """One set of subword pieces for every language and both sides."""

    def __init__(self, pieces: bytes, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._pieces = SentencePieceProcessor(model_proto=pieces)
        self._texts: list[str] = self._pieces.id_to_piece(list(range(len(self._pieces))))
        self._word = lru_cache(maxsize=1 << 16)(self._encode_word)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            lexicon = msgspec.json.decode((folder / LEXICON).read_bytes(), type=Lexicon)
            return cls((folder / PIECES).read_bytes(), lexicon)
        except (OSError, RuntimeError, msgspec.DecodeError) as error:
            raise ModelError(f"Can't load the vocabulary in {folder}: {error}") from error

    def save(self, folder: Path) -> None:
        (folder / PIECES).write_bytes(self._pieces.serialized_model_proto())
        (folder / LEXICON).write_bytes(msgspec.json.encode(self.lexicon, order="sorted"))

    def __len__(self) -> int:
        return len(self._texts)

    def encode_source(self, tokens: Sequence[Token], context: Sequence[Token] = (), slot: int = 0) -> Source:
        """Encode a sentence, with the end of `context`. Its placeholders are numbered from `slot`."""
        words = self._encode_words(tokens)
        starts = [0]
        for word in words:
            starts.append(starts[-1] + len(word) // _ROW_BYTES)
        before = b"".join(self._encode_words(context[-_CONTEXT_PIECES:]))[-_CONTEXT_PIECES * _ROW_BYTES :]
        rows = np.frombuffer(bytearray().join((*words, _END_ROW, before)), np.int64).reshape(-1, COLUMNS)
        rows[:, POSITION] = np.arange(len(rows))
        rows[starts[-1] + 1 :, POSITION] -= len(rows)
        spans: dict[int, Token] = {}
        for token, start in zip(tokens, starts, strict=False):
            if token.protected and len(spans) < SLOTS:
                rows[start, PIECE] = piece = FIRST_SLOT + (slot + len(spans)) % SLOTS
                spans[piece] = token
        return Source(rows, starts, spans)

    def encode_target(self, tokens: Sequence[Token], source: Source) -> Array:
        """The `PIECE` and `FORM` columns of a translation, whose protected spans must all be in `source`."""
        words = (self._word(token.text, token.kind, token.glued) for token in tokens)
        rows = np.frombuffer(bytearray().join((*words, _END_ROW)), np.int64).reshape(-1, COLUMNS)
        if source.spans:
            unused = dict(source.spans)
            spans = (token for token in tokens if token.protected)
            for row, token in zip(np.flatnonzero(rows[:, PIECE] == SPAN), spans, strict=True):
                piece = next(piece for piece, span in unused.items() if span.verbatim == token.verbatim)
                rows[row, PIECE] = piece
                del unused[piece]
        return rows[:, :POSITION]

    def decode(self, pieces: Sequence[int], forms: Sequence[int], source: Source) -> list[Token]:
        """The tokens of a translation. A word takes the form of its last piece."""
        words: list[tuple[str | Token, int]] = []
        for piece, form in zip(pieces, forms, strict=True):
            text = self._texts[piece]
            if piece in source.spans:
                words.append((source.spans[piece], form))
            elif text[0] != "▁" and words and isinstance(beginning := words[-1][0], str):
                words[-1] = (beginning + text, form)
            else:
                words.append((text.removeprefix("▁"), form))
        return [self._shape(word, form) for word, form in words if word]

    def _shape(self, word: str | Token, form: int) -> Token:
        glued, case = divmod(form, GLUED)
        if isinstance(word, Token):
            return Token(word.verbatim, word.kind, bool(glued))
        if not word[0].isalpha():
            return Token(word.replace("…", "..."), MARK, bool(glued))
        word = _STRETCHED.sub(r"\1\1", word)  # No target has a letter three times, so that is a stutter.
        cased = self.lexicon.cased.get(word) or (word, word.capitalize(), word.upper())[case]
        return Token(cased, WORD, bool(glued))

    def _encode_words(self, tokens: Sequence[Token]) -> list[bytes]:
        # Capitals tell names from words only where some words lack them.
        shouted = all(token.text.isupper() for token in tokens if token.kind == WORD)
        return [self._word(token.text.lower() if shouted else token.text, token.kind, token.glued) for token in tokens]

    def _encode_word(self, text: str, kind: str, glued: bool) -> bytes:
        """A token's rows, as bytes because joining those is much faster than joining arrays."""
        if kind in (WORD, MARK):
            word = self.lexicon.fold(text)
            pieces, sound = self._pieces.encode(word), sound_key(word) or word
            keys = [sound, skeleton(sound), sound[:4], sound[-3:]]
            case = UPPER if len(text) > 1 and text.isupper() else TITLE if text[0].isupper() else LOWER
        else:
            # The kind of span is all that the network learns, but "1 day" needs to differ from "2 days".
            pieces, keys, case = [SPAN], [f"<{kind}>"] * 3 + [f"<{text == '1'}>"], LOWER
        hashes = [crc32(key.encode(), seed) for seed, key in enumerate(keys)]
        return np.array([[piece, case + GLUED * glued, 0, *hashes] for piece in pieces], np.int64).tobytes()


def pad(sequences: Sequence[NDArray[Any]], value: int = PAD) -> NDArray[Any]:
    """Arrays of different lengths as one, filled out with `value`."""
    first = sequences[0]
    batch = np.full((len(sequences), max(map(len, sequences)), *first.shape[1:]), value, first.dtype)
    for row, sequence in zip(batch, sequences, strict=True):
        row[: len(sequence)] = sequence
    return batch


_END_ROW = np.array([END] + [0] * (COLUMNS - 1), np.int64).tobytes()
_ROW_BYTES = len(_END_ROW)
