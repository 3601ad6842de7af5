"""A background job's failure is logged once and shown in the status. The job then tries again."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hushfind.errors import HushfindError

log = logging.getLogger(__name__)


class _Named(Protocol):
    @property
    def url(self) -> str: ...


Item = TypeVar("Item", bound=_Named)
Result = TypeVar("Result")


class JobStatus:
    """Why a job's last attempt failed, if it did."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.problem: str | None = None

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Run one attempt. Its failure is recorded, and not raised."""
        try:
            yield
        except Exception as error:
            problem = f"{self._name} is held up. {error}"
            if problem != self.problem:
                log.error("%s", problem, exc_info=not isinstance(error, HushfindError | OSError))
            self.problem = problem
        else:
            self.problem = None


async def without_culprits(
    work: Callable[[list[Item]], Awaitable[Result]], items: list[Item], loss: str
) -> Result:
    """Do work on a batch. A document that makes it fail is named and left out."""

    async def harmless(part: list[Item]) -> list[Item]:
        try:
            await work(part)
        except OSError:
            raise  # The machine's fault, and no document's.
        except Exception:
            if len(part) > 1:
                half = len(part) // 2
                return await harmless(part[:half]) + await harmless(part[half:])
            log.exception("A fault in Hushfind cost it %s. %s.", part[0].url, loss)
            return []
        return part

    try:
        return await work(items)
    except Exception:
        await work([])  # If even this fails, no document is to blame.
        return await work(await harmless(items))
