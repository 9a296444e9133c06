"""Users' documents, checked, and the rows that they become."""

import json
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple, Self

from smolmix.errors import InputError
from smolmix.search.analysis import Analyzer
from smolmix.search.chunks import split_chunks
from smolmix.search.metadata import digest, facets, ordinals, pack, unpack
from smolmix.search.store import VECTORS, Row

_ANALYSED_AT_ONCE = 2048


class Document(NamedTuple):
    id: str
    text: str
    metadata: str

    @classmethod
    def of(cls, fields: Mapping[str, Any], number: int) -> Self:
        try:
            if not isinstance(fields, Mapping) or not {"id", "text"} <= fields.keys():
                raise InputError('It must be a mapping with an "id" and a "text"')
            if not isinstance(text := fields["text"], str):
                raise InputError(f"Its text is {type(text).__name__}, not a string")
            metadata = pack({name: value for name, value in fields.items() if name not in ("id", "text")})
            document = cls(as_id(fields["id"]), text, metadata)
            (document.id + text).encode()
        except (InputError, UnicodeEncodeError) as error:
            raise InputError(f"Can't add document {number}. {error}") from error
        return document

    @property
    def key(self) -> str:
        return digest(self.id)

    def version(self, model: str) -> str:
        return digest(self.text, self.metadata, model)


def as_id(value: object) -> str:
    if not isinstance(value, str | Integral) or isinstance(value, bool) or value == "":
        raise InputError(f"An id is a string that is not empty, or an integer, not {value!r}")
    return str(value)


def rows_of(documents: Sequence[Document], analyzer: Analyzer) -> list[Row]:
    model = analyzer.translator.digest
    chunks: list[Row] = []
    for document in documents:
        metadata = unpack(document.metadata)
        shared = {
            "key": document.key,
            "id": document.id,
            "version": document.version(model),
            "model": model,
            "metadata": document.metadata,
            "facets": facets(metadata),
            "ordinals": ordinals(metadata),
        }
        chunks += [shared | {"chunk": n, "text": text} for n, text in enumerate(split_chunks(document.text))]
    for first in range(0, len(chunks), _ANALYSED_AT_ONCE):
        rows = chunks[first : first + _ANALYSED_AT_ONCE]
        for row, analysis in zip(rows, analyzer.analyze([row["text"] for row in rows]), strict=True):
            row |= {
                "english": analysis.english,
                "label": analysis.label,
                "language": analysis.language,
                "terms": " ".join(analysis.terms),
                "words": json.dumps({k.text: k.terms for k in analysis.keywords}, ensure_ascii=False),
                **dict(zip(VECTORS, analysis.vectors, strict=True)),
            }
    return chunks
