"""The arguments that the public functions share: one text or many, and numbers in a range."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

from smolmix.errors import InputError


def map_texts(convert: Callable[[list[str]], Sequence[Any]], text: str | Iterable[str | None]) -> Any:
    """`convert`'s results, shaped like `text`: one, a list, or a pandas or Polars column. What is missing stays so.

    >>> map_texts(lambda texts: [text.upper() for text in texts], ["kal", None])
    ['KAL', None]
    """
    if isinstance(text, str):
        return convert([text])[0]
    items = _items(text)
    converted = iter(convert(as_texts("" if _is_missing(item) else item for item in items)))
    results = [None if _is_missing(item) else result for item, result in zip(items, converted, strict=True)]
    column: Any = text
    match type(text).__module__.partition(".")[0], type(text).__name__:
        case "pandas", "Series":
            return type(column)(results, column.index, name=column.name, dtype=None if results else object)
        case "polars", "Series":
            return type(column)(column.name, results, None if any(results) else str)
    return results


def as_texts(text: str | Iterable[str]) -> list[str]:
    texts = [text] if isinstance(text, str) else _items(text)
    for index, item in enumerate(texts):
        if not isinstance(item, str):
            raise InputError(f"Item {index} is {type(item).__name__}, not a string")
    return texts


def check_range(name: str, value: int, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return value


def _items(many: object) -> list[Any]:
    # A mapping or a data frame would give its keys.
    if isinstance(many, bytes | Mapping) or hasattr(many, "columns") or not isinstance(many, Iterable):
        raise InputError(f"Expected a string, a list of strings or one column, not {type(many).__name__}")
    return list(many)


def _is_missing(item: object) -> bool:
    return item is None or (isinstance(item, float) and item != item) or type(item).__name__ in ("NAType", "NaTType")
