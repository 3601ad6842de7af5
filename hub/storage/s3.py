"""The obstore client behind `bucket`, and its errors. Only a hub that has a bucket imports this."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any

from yarl import URL

from hushfind.errors import BucketError, InputError

try:
    from obstore.exceptions import AlreadyExistsError, BaseError
    from obstore.store import S3Store
except ImportError:
    raise InputError(
        "HUSHFIND_S3_URL needs the s3 extra. In the checkout, run: pip install '.[s3]'"
    ) from None

CHUNK_BYTES = 1 << 22  # Of a download, held in memory at a time.


@contextmanager
def using(url: str) -> Iterator[Any]:
    """Yield the client. A missing object raises `FileNotFoundError`, as a missing file does."""
    try:
        yield _client(url)
    except AlreadyExistsError:
        raise FileExistsError from None
    except (BaseError, OSError, ValueError) as error:
        code = re.search(r"<Code>(\w+)</Code>", str(error))
        if isinstance(error, FileNotFoundError) and not (code and code[1] == "NoSuchBucket"):
            raise
        cause = code[1] if code else str(error).partition("\n")[0].rpartition(" - ")[2].rstrip(": ")
        raise BucketError(
            f"Cannot use the bucket at {URL(url).origin()}: {cause}. "
            "Start its server, or correct HUSHFIND_S3_URL."
        ) from None


class Download(io.RawIOBase):
    """An object as a file that is read once, from start to end."""

    def __init__(self, url: str, key: str) -> None:
        self._url, self._rest = url, memoryview(b"")
        with using(url) as store:
            answer = store.get(key)
            self.meta, self._chunks = answer.meta, iter(answer.stream(CHUNK_BYTES))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            with using(self._url):
                self._rest = memoryview(next(self._chunks, b""))
        part, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)


@cache
def _client(text: str) -> S3Store:
    url = URL(text)
    bucket, _, prefix = url.path.strip("/").partition("/")
    if not (url.user and url.password and bucket):
        raise InputError("Write HUSHFIND_S3_URL as https://key:secret@host/bucket/prefix.")
    return S3Store(
        bucket,
        prefix=prefix or None,
        endpoint=str(url.origin()),
        region=url.query.get("region", "us-east-1"),
        access_key_id=url.user,
        secret_access_key=url.password,
        client_options={"allow_http": True, "timeout": "6h", "read_timeout": "60s"},
        retry_config={"max_retries": 4, "retry_timeout": timedelta(seconds=30)},
    )
