"""Who may work for this hub. Tokens are kept only as hashes, and checked in memory."""

import hashlib
import secrets
import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection, select

from hushfind import __version__
from hushfind.errors import InputError, NotFoundError, VersionError
from hushfind.hub.crawl.leasing import LOCAL, Leasing, holder
from hushfind.hub.crawl.sites.progress import moment
from hushfind.hub.storage.database import Database, add, change, drop
from hushfind.sql.tables import LeaseRow, WorkerRow, leases, workers
from hushfind.wire.operating import IssuedWorker, Worker
from hushfind.wire.work import LeaseUpdate

LOCAL_NAME = "local"
SEEN_PRECISION_SECONDS = 60


@dataclass
class Member:
    """A worker as the hub knows it."""

    id: int
    name: str
    seen_at: float = 0
    saved_at: float = 0
    release: str | None = None
    reports: int = 0

    def holds(self, lease: str) -> bool:
        """Say whether a lease was given to this worker."""
        return holder(lease) == self.id


class WorkerTokens:
    """Knows whose each token is. It only reads, so a follower has one too."""

    def __init__(self, database: Database, local_token: str) -> None:
        self._database = database
        self._by_hash = {_hash(local_token): Member(LOCAL, LOCAL_NAME)}

    async def open(self) -> None:
        """Read the tokens that were issued."""
        rows = await self._database.rows(select(workers).order_by(workers.c.id), WorkerRow)
        local = {key: member for key, member in self._by_hash.items() if member.id == LOCAL}
        self._by_hash = local | {r.token_hash: Member(r.id, r.name, r.seen_at) for r in rows}

    def find(self, token: str) -> Member | None:
        """Return whose token this is."""
        return self._by_hash.get(_hash(token))


class Workers(WorkerTokens):
    """Issues and revokes tokens, and notes when each is used."""

    def __init__(
        self, database: Database, leasing: Leasing, local_token: str, clock: Callable[[], float]
    ) -> None:
        super().__init__(database, local_token)
        self._leasing, self._clock = leasing, clock
        self.reports = 0

    async def greet(self, member: Member, release: str | None) -> None:
        """Note a call, and refuse it if the worker's release converts or reports differently."""
        member.seen_at, member.release = self._clock(), release and release[:40]
        if member.release and member.release.split(".")[:2] != __version__.split(".")[:2]:
            raise VersionError(
                f"This worker runs Hushfind {member.release}, which does not fit the hub's "
                f"{__version__}. Install {__version__} on the worker, or upgrade the hub."
            )
        if member.id != LOCAL and abs(member.seen_at - member.saved_at) > SEEN_PRECISION_SECONDS:
            member.saved_at = member.seen_at
            await self._database.write(change, workers, member.id, seen_at=member.seen_at)

    def count_reports(self, member: Member, count: int) -> None:
        """Note that a worker has finished some leases."""
        member.reports += count
        self.reports += count

    async def issue(self, name: str, address: str) -> IssuedWorker:
        """Make a token."""
        token = secrets.token_hex(24)
        member = Member(await self._database.write(_insert, name, _hash(token)), name)
        self._by_hash[_hash(token)] = member
        return IssuedWorker(**dict(_describe(member, 0)), token=token, setup=_setup(address, token))

    async def revoke(self, worker_id: int) -> None:
        """End a token, and queue again what its worker holds."""
        found = [key for key, member in self._by_hash.items() if member.id == worker_id]
        if not found:
            raise NotFoundError(f"There is no worker {worker_id}. See `hushfind worker list`.")
        if worker_id == LOCAL:
            raise InputError(
                "That is the hub's own worker. Delete local.token to replace its token."
            )
        await self._database.write(drop, workers, worker_id)
        member = self._by_hash.pop(found[0])
        held = list(filter(member.holds, await self._open_leases()))
        await self._leasing.update(LeaseUpdate.model_construct(release=held))

    async def all(self) -> list[Worker]:
        """Describe every worker that has a token, and the hub's own once it has called."""
        held = Counter(map(holder, await self._open_leases()))
        members = (each for each in self._by_hash.values() if each.id != LOCAL or each.seen_at)
        return [_describe(member, held[member.id]) for member in members]

    async def _open_leases(self) -> list[str]:
        return [row.id for row in await self._database.rows(select(leases.c.id), LeaseRow)]


def _insert(connection: Connection, name: str, token_hash: str) -> int:
    if name.lower() in {LOCAL_NAME, *map(str.lower, connection.scalars(select(workers.c.name)))}:
        raise InputError(f"A worker is already called {name}. Revoke it, or choose another name.")
    return add(connection, workers, name=name, token_hash=token_hash)


def _describe(member: Member, held: int) -> Worker:
    return Worker(
        id=member.id,
        name=member.name,
        seen=moment(member.seen_at),
        release=member.release,
        leases=held,
        reports=member.reports,
    )


def _setup(address: str, token: str) -> str:
    return (
        f"# As root, in a checkout of Hushfind {__version__}. Without systemd, install it as the\n"
        "# README says, and make the last line: hushfind worker\n"
        f"HUSHFIND_URL={shlex.quote(address.rstrip('/'))} \\\n"
        f"HUSHFIND_TOKEN={token} \\\n"
        "deploy/install worker\n"
    )


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
