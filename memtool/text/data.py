"""Results as JSON data."""

from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

_PLAIN = (str, int, float, type(None))


@cache
def _keys(kind: Any) -> dict[str, str]:
    return {field.name.removesuffix("_"): field.name for field in fields(kind)}


def outer_data(value: Any) -> Any:
    """One level of a value as data, for `json`'s `default`. A field such as `from_` loses its underscore."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return {key: getattr(value, name) for key, name in _keys(value.__class__).items()}


def to_data(value: object) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, dict):
        # Most values are plain, and a call for each of them is felt in a recall.
        return {key: item if isinstance(item, _PLAIN) else to_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(item) for item in value]
    return to_data(outer_data(value)) if is_dataclass(value) or isinstance(value, date | Decimal) else value
