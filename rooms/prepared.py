"""Queries that are compiled once, for what every phone of a crowd asks.

The ORM takes several times as long to build and compile a simple query as to run it.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar, TypeVarTuple, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, QuerySet, Value

Args = TypeVarTuple("Args")
Row = TypeVar("Row")


class Parameter(Value):
    """Stands for one argument. It takes its type from the value of the first call."""

    def __init__(self, example: object, index: int) -> None:
        if example is None:
            raise TypeError("A prepared query cannot take None.")
        super().__init__(example)
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(build: Callable[[*Args], QuerySet[Any, Row]]) -> Callable[[*Args], list[Row]]:
    """`build` runs only once, so it may do nothing with its arguments but compare fields to them.

    Each argument must keep its type, and cannot be None.
    """
    compiled: list[Any] = []

    def run(*values: Any) -> list[Row]:
        if any(type(each) is int and abs(each) > BigIntegerField.MAX_BIGINT for each in values):
            return []  # As the ORM answers. SQLite would raise an error.
        connection = connections[DEFAULT_DB_ALIAS]
        if not compiled:
            parameters: Any = [Parameter(each, index) for index, each in enumerate(values)]
            queryset = build(*parameters)
            compiler = queryset.query.get_compiler(connection=connection)
            compiled[:] = queryset, compiler, *compiler.as_sql()
        queryset, compiler, sql, params = compiled
        params = [
            each.output_field.get_db_prep_value(values[each.index], connection)
            if isinstance(each, Parameter)
            else each
            for each in params
        ]
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection, compiler.as_sql = connection, lambda: (sql, params)
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    return cast("Callable[[*Args], list[Row]]", run)


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None
