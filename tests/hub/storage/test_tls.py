"""TLS to MySQL, to Redis and to a hub on this machine, against real servers."""

import asyncio
import socket
import ssl
from contextlib import closing
from types import SimpleNamespace

import pytest
import trustme

from hushfind import Client
from hushfind.errors import InputError, UnavailableError
from hushfind.hub.storage.database import Database
from tests.support.hubs import found, hub_on, push
from tests.support.services import MariaDB, Redis, free_port


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """Files of a CA, of a server on 127.0.0.1 and a client that it signed, and of another CA."""
    folder, authority = tmp_path_factory.mktemp("pem"), trustme.CA()
    server, client = authority.issue_cert("127.0.0.1"), authority.issue_cert("hub.example")
    blobs = {
        "ca": authority.cert_pem,
        "other_ca": trustme.CA().cert_pem,
        "server": server.private_key_and_cert_chain_pem,
        "cert": client.cert_chain_pems[0],
        "key": client.private_key_pem,
    }
    for name, blob in blobs.items():
        blob.write_to_path(folder / name)
    return SimpleNamespace(**{name: folder / name for name in blobs})


@pytest.fixture(scope="module")
def secure_mariadb(tmp_path_factory, pem):
    options = [f"--ssl-ca={pem.ca}", f"--ssl-cert={pem.server}", f"--ssl-key={pem.server}"]
    with MariaDB(tmp_path_factory.mktemp("secure"), options) as server:
        yield server


class SecureRedis(Redis):
    def __init__(self, folder, pem):
        super().__init__(folder)
        self.pem, self.tls_port = pem, free_port()

    def _command(self):
        files = ["--tls-cert-file", self.pem.server, "--tls-key-file", self.pem.server]
        tls = ["--tls-port", str(self.tls_port), "--tls-auth-clients", "no"]
        return [*super()._command(), *tls, *files]


async def cipher(url):
    """Return the cipher of a connection to MySQL, which is empty without TLS."""
    database = Database(url, None)
    try:
        ask = "SHOW STATUS LIKE 'Ssl_cipher'"
        return await database.read(lambda sql: sql.exec_driver_sql(ask).one()[1])
    finally:
        await database.close()


async def test_a_hub_runs_on_mysql_and_redis_that_require_tls(tmp_path, secure_mariadb, pem):
    options = f"ssl_ca={pem.ca}&ssl_cert={pem.cert}&ssl_key={pem.key}"
    with SecureRedis(tmp_path / "redis", pem) as redis:
        redis_url = f"rediss://127.0.0.1:{redis.tls_port}/0"
        mysql = {"database_url": f"{secure_mariadb.new_database(require='X509')}?{options}"}
        data = tmp_path / "data"
        async with hub_on(data, redis_url=f"{redis_url}?ssl_ca_certs={pem.ca}", **mysql) as hub:
            await push(hub, a="otters")
            assert await found(hub, "otters") == ["a"]

        with pytest.raises(UnavailableError, match="certificate verify failed"):
            async with hub_on(data, redis_url=redis_url, **mysql):
                pass


@pytest.mark.parametrize("option", ["ssl=true", "ssl-mode=REQUIRED", "ssl_mode=verify_identity"])
async def test_mysql_is_verified_with_the_cas_of_the_system(
    secure_mariadb, pem, monkeypatch, option
):
    url = f"{secure_mariadb.new_database(require='SSL')}?{option}"
    with pytest.raises(UnavailableError, match=r"certificate was refused.*ssl_ca"):
        await cipher(url)

    monkeypatch.setenv("SSL_CERT_FILE", str(pem.ca))
    assert await cipher(url)


async def test_mysql_must_have_the_right_ca_and_name(secure_mariadb, pem):
    url = secure_mariadb.new_database(require="SSL")
    misnamed = url.replace("@127.0.0.1", "@127.1") + f"?ssl_ca={pem.ca}"  # The same address.

    for refused in (f"{url}?ssl_ca={pem.other_ca}", misnamed):
        with pytest.raises(UnavailableError, match="certificate was refused"):
            await cipher(refused)
    assert await cipher(f"{misnamed}&ssl-mode=VERIFY_CA")


async def test_mysql_that_offers_no_tls_is_not_used_in_plain_text(tmp_path):
    with MariaDB(tmp_path, ["--skip-ssl"]) as server:
        url = server.new_database()
        with pytest.raises(UnavailableError, match="does not offer TLS"):
            await cipher(f"{url}?ssl=true")
        assert await cipher(f"{url}?ssl=false&charset=utf8mb4") == ""


async def test_mysql_that_never_greets_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"mysql://user@127.0.0.1:{silent.getsockname()[1]}/hub?connect_timeout=0.1"
        with pytest.raises(UnavailableError, match="did not answer"):
            await asyncio.wait_for(cipher(url), 60)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("useSSL=true", "no option usessl"),
        ("ssl=perhaps", "ssl: .* boolean"),
        ("ssl-mode=PREFERRED", "one of DISABLED"),
        ("ssl=false&ssl_ca=ca.pem", "turns TLS off"),
        ("ssl_ca=absent.pem", "cannot load ssl_ca: No such file"),
        ("ssl_key=key.pem", "Add ssl_cert"),
        ("read_timeout=0", "read_timeout must be"),
        ("charset=latin1", "utf8mb4"),
    ],
)
def test_an_option_for_mysql_that_cannot_be_honoured_is_refused(options, cause):
    with pytest.raises(InputError, match=f"HUSHFIND_DATABASE_URL.*{cause}"):
        Database(f"mysql://user@127.0.0.1/hub?{options}", None)


@pytest.mark.parametrize("option", ["ssl=true", "ssl_ca_certs=ca.pem", "socket_timeout=soon"])
async def test_an_option_for_redis_that_cannot_be_honoured_is_refused(tmp_path, redis, option):
    with pytest.raises(InputError, match=f"HUSHFIND_REDIS_URL.*'{option.partition('=')[0]}'"):
        async with hub_on(tmp_path, redis_url=f"{redis.start().url}?{option}"):
            pass


def test_a_client_trusts_ssl_cert_file_for_a_hub_on_this_machine(make_site, pem, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem.server)
    (hub := make_site(tls=context)).serve("/api/v1/sites", body=b'{"sites": []}')

    def sites(trusted):
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
        with closing(Client(hub.origin)) as client:
            return client.sites()

    assert sites(pem.ca) == []
    with pytest.raises(UnavailableError, match="certificate verify failed"):
        sites(pem.other_ca)
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        sites("absent.pem")


def test_a_client_of_plain_http_loads_no_certificates(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    Client("http://search.example").close()  # Nothing is requested.
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        Client("https://search.example")
