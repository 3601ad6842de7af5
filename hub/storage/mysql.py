"""Connects to MySQL as HUSHFIND_DATABASE_URL says. Each option in it is honoured or refused.

TLS is always verified, and a server that does not offer it is never sent the password.
"""

import asyncio
import ssl
from contextlib import closing, suppress
from typing import Any

import aiomysql  # type: ignore[import-untyped]
from pymysql.constants import CLIENT, CR
from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from hushfind.errors import InputError
from hushfind.wire import Request, checked

CONNECT_SECONDS = 10
READ_SECONDS = 30

_DRIVER_OPTIONS = (
    *("unix_socket", "user", "password", "auth_plugin", "server_public_key"),
    *("init_command", "sql_mode", "program_name", "read_default_file", "read_default_group"),
)
_AT_WORK = "SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = {} AND COMMAND != 'Sleep'"
_SSL_MODES = ("DISABLED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")


class _Options(Request):
    """The options that are not passed to the driver as they are."""

    ssl: bool | None = None
    ssl_mode: str | None = None
    ssl_ca: str | None = None
    ssl_capath: str | None = None
    ssl_cert: str | None = None
    ssl_key: str | None = None
    ssl_check_hostname: bool | None = None
    charset: str = "utf8mb4"
    connect_timeout: float = CONNECT_SECONDS
    read_timeout: float = READ_SECONDS


def open_engine(address: str, pool_size: int) -> AsyncEngine:
    """Return an engine that keeps `pool_size` connections, and opens more instead of waiting."""
    url = _url(address)
    query = {name.lower().replace("-", "_"): value for name, value in url.query.items()}
    passed = {name: query.pop(name) for name in _DRIVER_OPTIONS if name in query}
    options = _options(query)
    engine = create_async_engine(
        url.set(query=passed),
        hide_parameters=True,
        isolation_level="READ COMMITTED",
        pool_recycle=600,
        pool_size=pool_size,
        max_overflow=-1,
        # Every use ends its own transaction. The pool's rollback would cost a round trip, and log
        # a traceback if the server died just then.
        pool_reset_on_return=None,
        connect_args={
            "async_creator_fn": _connect,
            "connect_timeout": options.connect_timeout,
            "read_timeout": options.read_timeout,
            "charset": options.charset,
            "ssl": _tls_context(options),
        },
    )
    event.listen(engine.sync_engine, "handle_error", _note_reset)
    event.listen(engine.sync_engine, "invalidate", _close_at_once)
    return engine


def _url(address: str) -> URL:
    with suppress(ArgumentError, ValueError):
        if (url := make_url(address)).database:
            return url.set(drivername="mysql+aiomysql")
    raise InputError("Write HUSHFIND_DATABASE_URL as mysql://user:password@host/database.")


def _options(query: dict[str, Any]) -> _Options:
    if unknown := sorted(query.keys() - _Options.model_fields.keys()):
        known = ", ".join((*_Options.model_fields, *_DRIVER_OPTIONS))
        raise _refusal(f"there is no option {unknown[0]}. Remove it, or use one of {known}.")
    try:
        options = checked(_Options, query)
    except InputError as error:
        raise _refusal(str(error)) from None
    if options.charset != "utf8mb4":
        raise _refusal("only charset=utf8mb4 can hold every character. Remove the option.")
    for name in ("connect_timeout", "read_timeout"):
        if not getattr(options, name) > 0:
            raise _refusal(f"{name} must be a number of seconds above 0.")
    return options


def _tls_context(options: _Options) -> ssl.SSLContext | None:
    mode = options.ssl_mode and options.ssl_mode.upper()
    if mode not in (None, *_SSL_MODES):
        raise _refusal(f"ssl-mode must be one of {', '.join(_SSL_MODES)}.")
    details = {name for name in options.model_fields_set if name.startswith("ssl_")} - {"ssl_mode"}
    turned_on = options.ssl or details or mode not in (None, "DISABLED")
    if not turned_on:
        return None
    if options.ssl is False or mode == "DISABLED":
        raise _refusal("one option turns TLS off and another asks for it. Remove one.")
    if options.ssl_key and not options.ssl_cert:
        raise _refusal("ssl_key needs its certificate. Add ssl_cert.")
    files = "ssl_ca"
    try:
        context = ssl.create_default_context(cafile=options.ssl_ca, capath=options.ssl_capath)
        if options.ssl_cert:
            files = "ssl_cert and ssl_key"
            # With no password given, OpenSSL would ask for that of an encrypted key at a terminal.
            context.load_cert_chain(options.ssl_cert, options.ssl_key, password="")
    except OSError as error:
        raise _refusal(f"cannot load {files}: {error.strerror}. Give unencrypted PEM.") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # It refuses a CA from `openssl req -x509`.
    context.check_hostname = options.ssl_check_hostname is not False and mode != "VERIFY_CA"
    return context


def _refusal(cause: str) -> InputError:
    return InputError(f"In HUSHFIND_DATABASE_URL, {cause}")


class _Connection(aiomysql.Connection):  # type: ignore[misc]
    read_timeout: float | None = None
    options: dict[str, Any]

    async def _read_bytes(self, count: int) -> Any:
        """aiomysql has no read timeout, and would wait for ever on a frozen or cut-off server.

        A migration may take any time, so the wait goes on while the server says that it is at work.
        """
        received = self._reader._buffer
        while len(received) < count:
            with suppress(TimeoutError):
                async with asyncio.timeout(self.read_timeout):
                    return await super()._read_bytes(count)
            if not await self._is_at_work() and len(received) < count:
                self.close()
                raise aiomysql.OperationalError(CR.CR_SERVER_LOST, "it has stopped answering")
        return await super()._read_bytes(count)

    async def _is_at_work(self) -> bool:
        """Ask on another connection whether the server is running a statement for this one."""
        with suppress(aiomysql.Error, TimeoutError):
            async with asyncio.timeout(self.connect_timeout):
                with closing(await _connect(**self.options)) as other:
                    return bool(await other.query(_AT_WORK.format(self.thread_id())))
        return False

    async def _request_authentication(self) -> None:
        """aiomysql would go on in plain text if the server's greeting does not offer TLS."""
        if self._ssl_context and not self.server_capabilities & CLIENT.SSL:
            raise _failure("it does not offer TLS, which the address asks for")
        await super()._request_authentication()


async def _connect(read_timeout: float | None = None, **options: Any) -> _Connection:
    connection = _Connection(**options)
    try:
        async with asyncio.timeout(options["connect_timeout"]):  # aiomysql's own ends with TCP's.
            await connection._connect()
    except BaseException as error:
        connection.close()
        if isinstance(error, TimeoutError):
            raise _failure("it did not answer in time") from None
        if isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
            raise _failure(
                f"its certificate was refused ({cause.verify_message.rstrip('.')}). Give its CA as "
                "ssl_ca, and use a host name that the certificate has"
            ) from None
        raise
    connection.read_timeout, connection.options = read_timeout, options
    return connection


def _failure(cause: str) -> Any:
    return aiomysql.OperationalError(CR.CR_CONN_HOST_ERROR, cause)


def _note_reset(context: Any) -> Exception | None:
    """On uvloop, a socket that the server has reset gives a RuntimeError."""
    error = context.original_exception
    if not (isinstance(error, RuntimeError) and "handler is closed" in str(error)):
        return None
    context.is_disconnect = True
    return OperationalError(None, None, ConnectionResetError("the connection was lost"))


def _close_at_once(connection: Any, *_: object) -> None:
    """Close a dead socket before SQLAlchemy tries to send on it and logs the failure."""
    connection.driver_connection.close()
