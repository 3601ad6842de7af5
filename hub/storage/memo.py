"""Spares a batch the statements that each of its items would repeat with the same outcome."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import Connection

P = ParamSpec("P")
T = TypeVar("T")


@contextmanager
def keeping(connection: Connection, name: str) -> Iterator[None]:
    """Give `connection.info` an empty dictionary of this name until the block ends."""
    info = connection.info  # A connection that has been lost raises an error when asked for this.
    info[name] = {}
    try:
        yield
    finally:
        del info[name]


def batch(connection: Connection) -> AbstractContextManager[None]:
    """Remember calls until the block ends, which must be within its transaction."""
    return keeping(connection, __name__)


def once_per_batch(
    function: Callable[Concatenate[Connection, P], T],
) -> Callable[Concatenate[Connection, P], T]:
    """Within a `batch`, make a call only the first time. Whatever outdates it must `forget`."""

    @wraps(function)
    def remembered(connection: Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
        made: dict[Hashable, object] = connection.info.get(__name__, {})
        if (call := (function, args, *kwargs.items())) not in made:
            made[call] = function(connection, *args, **kwargs)
        return cast(T, made[call])

    return remembered


def forget(connection: Connection) -> None:
    """Have every call made again."""
    connection.info.get(__name__, {}).clear()
