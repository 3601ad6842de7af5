"""How the hub's endless chores fail: they say so once, show it in the status, and try again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from hushfind.errors import HushfindError

log = logging.getLogger(__name__)


class Holdup:
    """What keeps one chore from being done, if anything does."""

    def __init__(self, chore: str) -> None:
        self._chore = chore
        self.problem: str | None = None

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Run one attempt. Its failure goes no further."""
        try:
            yield
        except Exception as error:
            problem = f"{self._chore} is held up. {error}"
            if problem != self.problem:
                log.error("%s", problem, exc_info=not isinstance(error, HushfindError | OSError))
            self.problem = problem
        else:
            self.problem = None
