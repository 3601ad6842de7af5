"""Opens and deletes the generations of the index: SQLite files, or key prefixes in Redis."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hushfind.errors import DamagedError
from hushfind.hub.index.card_replication import CardsCopy
from hushfind.hub.index.journal import Journal
from hushfind.hub.index.sqlite_store import SqliteStore
from hushfind.hub.index.store import Checkpoint, Store
from hushfind.hub.storage.bucket import S3Store

if TYPE_CHECKING:
    from hushfind.hub.index.redis_store import RedisStore


@dataclass(frozen=True)
class Stores:
    """All generations of one hub. It can be sent to a child process."""

    folder: Path
    identity: int
    redis_url: str | None = field(repr=False)
    bucket: S3Store | None = None  # If hubs on other machines need the cards.

    def open(self, generation: int) -> Store:
        """Return a generation's store, which is empty if it never existed."""
        self.folder.mkdir(exist_ok=True)
        if self.redis_url:
            return self._redis(str(generation))
        return SqliteStore(self.folder / f"{generation}.sqlite3")

    def journal(self, generation: int) -> Journal:
        """Return a generation's journal. SQLite is on the same disk, so it needs no second copy."""
        return Journal(self.folder, generation, keeps_all=bool(self.redis_url))

    def replay(self, generation: int, checkpoint: Checkpoint) -> bool:
        """Give Redis what it has lost of a generation, from the journal. Say whether it did."""
        if not (journal := self.journal(generation)).reaches(checkpoint):
            return False
        with closing(self._redis(str(generation))) as store, suppress(DamagedError):
            return store.refill(checkpoint, partial(journal.replay, checkpoint))
        return False

    def cards_file(self, generation: int) -> Path:
        """Return the file of a generation's cards, which are too large to keep in Redis."""
        return self.folder / f"{generation}.cards"

    def cards_copy(self, generation: int) -> CardsCopy | None:
        """Return what carries a generation's cards between hubs, if there may be several."""
        if not self.bucket:
            return None
        return CardsCopy(self.cards_file(generation), self.bucket / "cards" / str(generation))

    def keep_only(self, *generations: int) -> None:
        """Delete every other generation. Later ones may be those of a hub that has taken over."""

        def is_wanted(number: int) -> bool:
            return number in generations or bool(self.bucket and number > max(generations))

        self.keep_files(*generations)
        if self.redis_url:
            with closing(self._redis("")) as store:
                store.delete_generations(is_wanted)
        if cards := self.bucket and self.bucket / "cards":
            for name in cards.children():
                if not is_wanted(int(name)):
                    (cards / name).clear()

    def keep_files(self, *generations: int) -> None:
        """Delete this machine's files of every other generation."""
        for file in self.folder.iterdir():
            if not file.name.startswith(tuple(f"{each}." for each in generations)):
                with suppress(PermissionError):  # On Windows, while a search has it open.
                    file.unlink(missing_ok=True)

    def fence(self, generation: int) -> None:
        """Shut the hubs of earlier terms out of a generation."""
        with closing(self._redis(str(generation))) as store:
            store.fence()

    def _redis(self, generation: str) -> "RedisStore":
        # Slow to import, and the embedded deployment never needs it.
        from hushfind.hub.index.redis_store import RedisStore

        term = self.bucket.term if self.bucket else 0
        return RedisStore(str(self.redis_url), f"hf:{self.identity:x}:{generation}", term)
