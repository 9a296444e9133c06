"""A document's own fields: how they are stored, and how filters on them become SQL.

Only digests and numbers go into the SQL, so no name or value can be read as an operator.
"""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from hashlib import blake2b
from typing import Any

import numpy as np

from smolmix.errors import InputError

Where = Mapping[str, Any]

_RANGES = ("<", "<=", ">", ">=")
_COLLECTIONS = (list, tuple, set, frozenset)
# JSON has no such types, so each is stored as an object with one key that no field may have.
_BOXED: dict[str, Any] = {"\0datetime": datetime.fromisoformat, "\0date": date.fromisoformat, "\0decimal": Decimal}


def digest(*parts: str) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


def pack(metadata: Mapping[str, Any]) -> str:
    """Fields as JSON from which `unpack` restores them, dates and decimals too."""
    try:
        return json.dumps(metadata, default=_box)
    except (TypeError, ValueError) as error:
        raise InputError(f"Can't store a field: {error}") from error


def unpack(packed: str) -> dict[str, Any]:
    return json.loads(packed, object_hook=_unbox)


def facets(metadata: Mapping[str, Any]) -> list[str]:
    """What equality filters look for: a digest of each field with its value, or with each item of a list."""
    return [_facet(name, item) for name, value in metadata.items() for item in _items(value) if not _missing(item)]


def ordinals(metadata: Mapping[str, Any]) -> str:
    """What range filters compare: JSON of every field that is a number or a date, or text that spells one."""
    return json.dumps(dict(filter(None, (_ordinal(name, value) for name, value in metadata.items()))))


def to_sql(where: Where) -> str:
    """A filter as a condition on the `facets` and `ordinals` columns. See `Index.search`."""
    if not isinstance(where, Mapping):
        raise InputError(f'A filter is a mapping such as {{"city": "Pune"}}, not {type(where).__name__}')
    return " AND ".join(clause for name, test in where.items() for clause in _clauses(name, test))


def _clauses(name: str, test: Any) -> Iterator[str]:
    for operator, value in test.items() if isinstance(test, Mapping) else [("=", test)]:
        if operator in ("=", "!="):
            if any(map(_missing, _items(value))):
                raise InputError(f"Can't filter {name!r} on a missing value")
            listed = ", ".join(f"'{_facet(name, item)}'" for item in _items(value)) or "''"
            yield f"{'NOT ' * (operator == '!=')}array_has_any(facets, [{listed}])"
        elif operator not in _RANGES:
            raise InputError(f"{operator!r} in the filter on {name!r} is not one of =, !=, {', '.join(_RANGES)}")
        else:
            if (day := _day(value)) and operator in ("<=", ">"):  # A day includes all its hours.
                operator, value = {"<=": "<", ">": ">="}[operator], day + timedelta(days=1)
            if (ordinal := _ordinal(name, value)) is None:
                raise InputError(f"A range on {name!r} needs a number or a date such as 2025-01-31, not {value!r}")
            yield f"json_get_float(ordinals, '{ordinal[0]}') {operator} {ordinal[1]:.17e}"


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, _COLLECTIONS) else [value]


def _missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _facet(name: str, value: Any) -> str:
    """A value equals its spelling, since a CSV file or a command line has only text: 250 is "250"."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        value = value.date()
    return digest(str(name), str(value).lower() if isinstance(value, bool) else str(value))


def _day(value: Any) -> date | None:
    with suppress(ValueError):
        value = date.fromisoformat(value) if isinstance(value, str) and "-" in value else value
    return value if type(value) is date else None


def _ordinal(name: str, value: Any) -> tuple[str, float] | None:
    """Dates without a time zone are taken to be in UTC."""
    with suppress(ValueError, TypeError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(number := float(value)):
            return "n" + digest(str(name)), number
    with suppress(ValueError, TypeError):
        moment = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else value)
        return "d" + digest(str(name)), moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def _box(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value != value:  # pandas's missing date.
        return None
    for kind in (datetime, date, Decimal):
        if isinstance(value, kind):
            return {f"\0{kind.__name__.lower()}": str(value)}
    if isinstance(value, time | timedelta):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not JSON data, a date or a decimal")


def _unbox(mapping: dict[str, Any]) -> Any:
    return next((_BOXED[key](value) for key, value in mapping.items() if key in _BOXED), mapping)
