"""Marks the functions whose tables go to a user. It imports no Polars, which `lexicon query` does without."""

import sys
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import isgenerator
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def gives_tables(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a `ResultTable` of each table that the function returns, yields, or holds in a record."""

    @wraps(function)
    def giving(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        return _with_result_tables(function(*arguments, **options))

    return giving


def _with_result_tables(result: Any) -> Any:
    if isgenerator(result):
        return (_with_result_tables(item) for item in result)
    if is_dataclass(result):
        for field in fields(result):
            object.__setattr__(result, field.name, _with_result_tables(getattr(result, field.name)))
    elif (polars := sys.modules.get("polars")) and type(result) is polars.DataFrame:
        from lexicon.text.result_table import ResultTable

        return ResultTable(result)
    return result
