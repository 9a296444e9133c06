"""Tokens to the network's numbers and back, for training and inference alike."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from smolmix.errors import ModelError
from smolmix.runtime.folder import GLOSSES, LEXICON, PIECES, TARGET_PIECES
from smolmix.runtime.glosses import Glosses
from smolmix.runtime.lexicon import STRETCHED, Lexicon
from smolmix.text.spelling import skeleton, sound_key
from smolmix.text.tokens import MARK, WORD, Token, is_shouted

PAD, UNK, START, END, MASK, SPAN, FIRST_SLOT = range(7)
SLOTS = 12
"""The most protected spans in one input. Each gets a placeholder of its own; in the context, `SPAN`."""
RESERVED = FIRST_SLOT + SLOTS

LOWER, TITLE, UPPER, GLUED, FORMS = 0, 1, 2, 3, 6
"""Pieces are lower-case. A word's form is its case, plus `GLUED` if no space comes before it."""

PIECE, FORM, POSITION, FIRST_KEY, COLUMNS = 0, 1, 2, 3, 7
"""The columns of an encoded source, which has a row for each piece. The last four hash the word's
sound, consonants, beginning and ending, so that a new spelling of a known word is not a stranger."""

_CONTEXT_PIECES = 24

Array = NDArray[np.int64]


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
    """One set of pieces for every language and both sides, unless the target is given a set of its own."""

    def __init__(
        self, pieces: bytes, lexicon: Lexicon, glosses: Glosses | None = None, target_pieces: bytes | None = None
    ) -> None:
        self.lexicon = lexicon
        self.glosses = glosses or Glosses.of({})
        self.pieces = SentencePieceProcessor(model_proto=pieces)
        self.target_pieces = SentencePieceProcessor(model_proto=target_pieces) if target_pieces else self.pieces
        self._texts: list[str] = self.target_pieces.id_to_piece(list(range(len(self.target_pieces))))
        self._texts[UNK] = "▁"
        self._texts += ["▁"] * (len(self) - len(self._texts))
        self._written = lru_cache(maxsize=1 << 16)(self._shape)
        self._word, self._target_word = (
            lru_cache(maxsize=1 << 16)(partial(self._encode_word, side)) for side in (self.pieces, self.target_pieces)
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(
                (folder / PIECES).read_bytes(),
                msgspec.json.decode((folder / LEXICON).read_bytes(), type=Lexicon),
                Glosses.load(folder / GLOSSES) if (folder / GLOSSES).exists() else None,
                (folder / TARGET_PIECES).read_bytes() if (folder / TARGET_PIECES).exists() else None,
            )
        except (OSError, RuntimeError, msgspec.DecodeError) as error:
            raise ModelError(f"Can't load the vocabulary in {folder}: {error}") from error

    def save(self, folder: Path) -> None:
        (folder / PIECES).write_bytes(self.pieces.serialized_model_proto())
        if self.target_pieces is not self.pieces:
            (folder / TARGET_PIECES).write_bytes(self.target_pieces.serialized_model_proto())
        self.glosses.save(folder / GLOSSES)
        (folder / LEXICON).write_bytes(msgspec.json.encode(self.lexicon, order="sorted"))

    def __len__(self) -> int:
        return max(len(self.pieces), len(self.target_pieces))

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
        words = (self._target_word(token.text, token.kind, token.glued) for token in tokens)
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
        return [self._written(word, form) for word, form in words if word]

    def _shape(self, word: str | Token, form: int) -> Token:
        glued, case = divmod(form, GLUED)
        if isinstance(word, Token):
            return Token(word.verbatim, word.kind, bool(glued))
        if not word[0].isalpha():
            return Token(word.replace("…", "..."), MARK, bool(glued))
        word = STRETCHED.sub(r"\1\1", word)  # No target has a letter three times, so that is a stutter.
        cased = self.lexicon.cased.get(word) or (word, word.capitalize(), word.upper())[case]
        return Token(cased, WORD, bool(glued))

    def _encode_words(self, tokens: Sequence[Token]) -> list[bytes]:
        # Capitals tell names from words only where some words lack them.
        shouted = is_shouted(tokens)
        return [self._word(t.text.lower() if shouted else t.text, t.kind, t.glued, t.stands_for) for t in tokens]

    def _encode_word(self, side: SentencePieceProcessor, text: str, kind: str, glued: bool, typed: str = "") -> bytes:
        """A token's rows, as bytes because joining those is much faster than joining arrays."""
        if kind in (WORD, MARK):
            word = self.lexicon.fold(text)
            pieces, sound = side.encode(word), sound_key(word) or word
            # A gloss keeps two keys of the word that was typed, whose ending may say what the gloss doesn't.
            own = sound_key(self.lexicon.fold(typed)) if typed else sound
            keys = [own, skeleton(sound), sound[:4], own[-3:]]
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
