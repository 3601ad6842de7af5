"""The servers behind HUSHFIND_REDIS_URL: one, or the masters of a cluster.

Keys fall into partitions. One server has a single partition. In a cluster each is a hash tag, so a
command may name any keys of one. No command is sent twice, as redis-py's cluster client would do.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis import ConnectionPool, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.retry import Retry

from hushfind.errors import InputError, UnavailableError

# One byte each, since every key holds one, and one in each 64th of the slots.
TAGS = sorted(
    {key_slot(tag) >> 8: tag for n in range(256) if (tag := bytes([n])) not in b"{}"}.values(),
    key=key_slot,
)

_URL = re.compile(r"(\w+://(?:[^/]*@)?)([^/?]*)(.*)")


class Shards:
    """Finds each partition's server when first used, and again after any failure."""

    def __init__(self, url: str) -> None:
        _, self._before, seeds, self._after, _ = _URL.split(url)
        self._seeds = seeds.split(",")
        self._clients: dict[str, Any] = {}
        self._owners: list[Any] = []

    def owners(self) -> list[Any]:
        """Return a client for each partition."""
        owners = self._owners = self._owners or self._discover()
        return owners

    def by_owner(self, partitions: Iterable[int]) -> dict[Any, list[int]]:
        """Group partitions by their clients, in the order given."""
        owners, groups = self.owners(), dict[Any, list[int]]()
        for partition in partitions:
            groups.setdefault(owners[partition], []).append(partition)
        return groups

    def close(self) -> None:
        """Let go of connections. One that a search is using is closed by garbage collection."""
        for client in list(self._clients.values()):
            client.connection_pool.disconnect(inuse_connections=False)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn a Redis error into an `UnavailableError` that names cause and remedy."""
        try:
            yield
        except RedisError as error:
            self._owners = []
            # A pipeline's error quotes the command first, and with it a term hash.
            cause = str(error).rpartition("caused error: ")[2].rstrip(".")
            if re.fullmatch(r"\d+ \S+:\d+", cause):
                cause = "the cluster is moving keys"
            raise UnavailableError(
                f"Cannot use Redis: {cause}. Start it, or correct HUSHFIND_REDIS_URL."
            ) from None

    def _discover(self) -> list[Any]:
        for seed in self._seeds[:-1]:
            with suppress(RedisError):
                return self._ask(seed)
        return self._ask(self._seeds[-1])

    def _ask(self, seed: str) -> list[Any]:
        try:
            ranges = self._client(seed).execute_command("CLUSTER", "SLOTS")
        except ResponseError:  # It is no cluster.
            return [self._client(seed)]
        return [self._client(_master(ranges, key_slot(tag), seed)) for tag in TAGS]

    def _client(self, address: str) -> Any:
        if address not in self._clients:
            _check_options(self._before + address + self._after)
            client = Redis.from_url(
                self._before + address + self._after,
                retry=Retry(NoBackoff(), 0),
                protocol=2,
                socket_connect_timeout=5,
                socket_timeout=60,
                socket_read_size=1 << 20,  # Each read lets go of the interpreter.
            )
            self._clients.setdefault(address, client)
        return self._clients[address]


def _check_options(url: str) -> None:
    """redis-py hands a URL's options to each new connection, which is when a wrong one fails."""
    try:
        pool = ConnectionPool.from_url(url)
        pool.connection_class(**pool.connection_kwargs)
    except (TypeError, ValueError, RedisError) as error:
        cause = str(error).rpartition("got an ")[2].replace("keyword argument", "option")
        raise InputError(
            f"Cannot use HUSHFIND_REDIS_URL: {cause.rstrip('.')}. Give only options of redis-py, "
            "and those for TLS, such as ssl_ca_certs, only after rediss://."
        ) from None


def _master(ranges: list[Any], slot: int, seed: str) -> str:
    for first, last, (host, port, *_), *_ in ranges:
        if first <= slot <= last:
            name = host.decode() if host else seed.rpartition(":")[0].strip("[]")
            return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
    raise RedisError(f"no node of the cluster serves slot {slot}")
