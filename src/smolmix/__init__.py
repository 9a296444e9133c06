"""Translate, tag and search code-mixed text, offline on a CPU.

>>> import smolmix
>>> smolmix.translate("Yeh movie amazing thi, I loved it!")
'This movie was amazing, I loved it!'
>>> smolmix.tag("Vamos al mall later").label
'mixed'
"""

from typing import TYPE_CHECKING, Any

from smolmix.errors import InputError, ModelError, RecipeError, SmolmixError, StoreError
from smolmix.tagging.tagged import Tagged
from smolmix.tagging.tagger import Tagger
from smolmix.tagging.words import Word
from smolmix.translation.translator import Translation, Translator
from smolmix.transliteration.transliterator import Transliterator

if TYPE_CHECKING:
    from smolmix.search.index import Hit as Hit
    from smolmix.search.index import Index as Index

__all__ = [
    "InputError",
    "ModelError",
    "RecipeError",
    "SmolmixError",
    "StoreError",
    "Tagged",
    "Tagger",
    "Translation",
    "Translator",
    "Transliterator",
    "Word",
    "tag",
    "translate",
    "transliterate",
]

translate = Translator().translate
tag = Tagger().tag
transliterate = Transliterator().transliterate


def __getattr__(name: str) -> Any:
    """Search is an extra, and slow to import, so its names are fetched on first use."""
    if name in ("Hit", "Index"):
        from smolmix.search import index

        return getattr(index, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
