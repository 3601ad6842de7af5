"""The decorator for every compiled function: numba's `njit`, with a cache that follows the code.

Numba checks only the file that defines a function. The machine code also holds the functions and
constants that it takes from other files, so here those are part of the cache's key.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime.nrt import rtsys

T = TypeVar("T")


def njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function at its first call, or load it from the cache. The options are numba's."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**options)(function)
        # As `cache=True` does, with numba's own class.
        dispatcher._cache = _Cache(function)  # type: ignore[no-untyped-call]
        return dispatcher

    return decorate


def cached_on_disk(*libraries: str) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    """Keep what a slow function makes of a name beside the compiled code, and as long.

    It is also made again when one of these libraries has another version.
    """

    def decorate(function: Callable[[str], T]) -> Callable[[str], T]:
        @wraps(function)
        def cached(name: str) -> T:
            folder = _Cache(function).cache_path  # type: ignore[no-untyped-call]
            stem = f"{function.__name__}-{name.encode().hex()}"
            files = IndexDataCacheFile(folder, stem, _digest(function))
            key = tuple(map(version, libraries))
            if (made := files.load(key)) is None:
                made = function(name)
                with suppress(OSError):  # A full disk costs only the time.
                    files.save(key, made)
            return cast(T, made)

        return cached

    return decorate


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load only numba's runtime. Its own method loads the whole compiler, some 16 MB.

        So compiled code must not hash strings, for which the compiler registers symbols.
        """
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        key = super()._index_key(sig, codegen)  # type: ignore[no-untyped-call]
        return *key, _digest(self._py_func)


def _digest(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256()
    for part in _ingredients(function, function.__module__.partition(".")[0], set()):
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()


def _ingredients(value: Any, package: str, seen: set[FunctionType]) -> Iterator[bytes]:
    """Yield a constant's value, or the source of a package's function and all that it names."""
    value = inspect.unwrap(value) if callable(value) else value
    if isinstance(value, FunctionType):
        if value not in seen and value.__module__.partition(".")[0] == package:
            seen.add(value)
            yield Path(inspect.getfile(value)).read_bytes()
            named = _look_up(sorted(_names(value.__code__)), value.__globals__, package)
            yield from _ingredients((*named, value.__defaults__), package, seen)
    elif isinstance(value, tuple | EnumType):
        members: Any = value
        for member in members:
            yield from _ingredients(member, package, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, type):
        yield repr((value, getattr(value, "_fields", ()))).encode()
    elif isinstance(value, int | float | str | bytes | np.generic):
        yield repr(value).encode()


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _look_up(names: list[str], scope: dict[str, Any], package: str) -> Iterator[Any]:
    """Yield what the names stand for, also as attributes of the package's modules."""
    for name in names:
        value = scope.get(name)
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.partition(".")[0] == package:
            yield from _look_up([each for each in names if each != name], vars(value), package)
