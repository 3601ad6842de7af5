"""Keeps the vocabulary at hand for hashed searches, which need no other part of the snapshot.

It is fetched beside the first search, whatever that is for, and looked for again once a minute
while searches go on. So a program that makes many pays next to nothing for each.
"""

import logging
import time
from pathlib import Path
from threading import Thread

from hushfind.errors import DamagedError, HushfindError
from hushfind.snapshot.files import Files
from hushfind.spelling.vocabulary import Vocabulary
from hushfind.transport import Transport

REFRESH_SECONDS = 60
PATIENCE_SECONDS = 1  # For the first download, over all searches together.

logger = logging.getLogger(__name__)


class Speller:
    """Holds the vocabulary of one site."""

    def __init__(self, transport: Transport, cache: Path) -> None:
        self.vocabulary: Vocabulary | None = None
        self._files = Files(transport, cache)
        self._loading: Thread | None = None
        self._fresh_until = 0.0
        self._patient_until = time.monotonic() + PATIENCE_SECONDS

    def load(self) -> None:
        """Get the newest vocabulary, or raise."""
        self._fresh_until = time.monotonic() + REFRESH_SECONDS
        segments = self._files.manifest().segments
        if not self.vocabulary or self.vocabulary.files != [each.vocabulary for each in segments]:
            self.vocabulary = Vocabulary(segments, self._files.fetch)
            self._files.keep_only(segments)

    def at_hand(self, needed: bool) -> Vocabulary | None:
        """Return the vocabulary for a search. Only one that `needed` it waits out a slow site."""
        is_loading = self._loading and self._loading.is_alive()
        if time.monotonic() >= self._fresh_until and not is_loading:
            self._loading = Thread(target=self._try_loading, daemon=True)
            self._loading.start()
        if self._loading and not self.vocabulary:
            self._loading.join(None if needed else self._patient_until - time.monotonic())
        return self.vocabulary

    def _try_loading(self) -> None:
        try:
            self.load()
        except DamagedError as error:
            logger.warning("Searches go on without new spellings. %s", error)
        except (HushfindError, RuntimeError):
            # The search reports a site that is down. A closed client raises the second.
            logger.debug("The vocabulary could not be fetched.")
