"""Filters on a table's rows as a user types them: `prep=di,da`, `relation!=OP`, `year>=1990`."""

import operator
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import polars as pl

from lexicon.errors import InputError

Where = str | pl.Expr | Mapping[str, Any] | Iterable[str | pl.Expr] | None
NONE = "(none)"
_ORDERS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(r"\s*(\w+)\s*(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)


class Condition(NamedTuple):
    """A filter, its `text` in one spelling, and the `columns` that it reads."""

    holds: pl.Expr
    text: str
    columns: frozenset[str]


def conditions(where: Where, columns: Collection[str]) -> list[Condition]:
    """The filters, which must all hold. A mapping gives each column a value, or a list of them.

    >>> [each.text for each in conditions({"prep": ["di", "Da"], "year": None}, ["prep", "year"])]
    ['prep=da,di', 'year=(none)']
    """
    if isinstance(where, Mapping):
        found = [_among(name, value, "=") for name, value in where.items()]
    else:
        given = [where] if isinstance(where, str | pl.Expr) else where or ()
        found = [_typed(each) if isinstance(each, str) else _expression(each) for each in given]
    if unknown := {name for each in found for name in each.columns} - set(columns):
        raise InputError(f"there is no {min(unknown)!r} to filter by: choose from {', '.join(columns)}")
    return found


def passing(found: Iterable[Condition]) -> pl.Expr:
    """Whether a row meets all the conditions."""
    return pl.all_horizontal(True, *(each.holds for each in found))


def _expression(holds: pl.Expr) -> Condition:
    return Condition(holds, str(holds), frozenset(holds.meta.root_names()))


def _typed(text: str) -> Condition:
    if not (found := _CONDITION.fullmatch(text)):
        raise InputError(f"write a filter as in prep=di,da or relation!=OP or year>=1990, not {text!r}")
    name, sign, value = found[1].lower(), found[2].replace("==", "="), found[3].strip()
    if sign not in _ORDERS:
        return _among(name, value.split(","), sign)
    if not re.fullmatch(r"-?\d*\.?\d+", value):
        raise InputError(f"{sign} takes a number, not {value!r}")
    holds = _ORDERS[sign](pl.col(name).cast(pl.Float64, strict=False), float(value))
    return Condition(holds, f"{name}{sign}{value}", frozenset([name]))


def _among(name: str, given: Any, sign: str) -> Condition:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    values = sorted({NONE if value is None else str(value).strip().lower() or NONE for value in listed})
    holds = pl.col(name).cast(pl.String).str.to_lowercase().fill_null(NONE).is_in(values)
    return Condition(holds if sign == "=" else ~holds, f"{name}{sign}{','.join(values)}", frozenset([name]))
