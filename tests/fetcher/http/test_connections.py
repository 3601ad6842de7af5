import socket
import ssl
import subprocess
from base64 import b64encode
from contextlib import closing
from datetime import UTC, datetime
from select import select

import pytest
import trustme

from hushfind.errors import InputError
from hushfind.fetcher.http.proxy import OutboundProxy
from tests.support.fetching import Harness, outcome
from tests.support.needs import program

PASSWORD = "Basic " + b64encode(b"otter:s@cret").decode()


def serving(certificate, tmp_path):
    """Return a server's context that sends the leaf alone."""
    leaf = tmp_path / "leaf.pem"
    leaf.write_bytes(certificate.private_key_pem.bytes() + certificate.cert_chain_pems[0].bytes())
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(leaf)
    return context


def pem(authority):
    return authority.cert_pem.bytes().decode()


@pytest.fixture
def proxy(make_site):
    """A proxy that answers http by itself, and leads every tunnel to the site in `behind`."""
    proxy = make_site()

    def tunnel(request):
        if request.headers["Proxy-Authorization"] != PASSWORD:
            return request.answer(status=407)
        request.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
        with socket.create_connection(proxy.behind.server.server_address) as site:
            other = {site: request.connection, request.connection: site}
            while chunk := (ready := select(list(other), [], [])[0][0]).recv(65_536):
                other[ready].sendall(chunk)
        return None

    proxy.server.RequestHandlerClass.do_CONNECT = tunnel
    return proxy


@pytest.fixture
async def through():
    harnesses = []

    def make(origin, password="s%40cret"):
        setting = origin.replace("//", f"//otter:{password}@")
        harnesses.append(Harness(proxy=OutboundProxy(setting)))
        return harnesses[-1]

    yield make
    for harness in harnesses:
        await harness.fetcher.close()


async def test_a_missing_intermediate_is_named_and_trusted_for_one_lease(
    make_site, fetch, tmp_path
):
    intermediate = trustme.CA().create_child_ca()
    site = make_site(tls=serving(intermediate.issue_cert("127.0.0.1"), tmp_path))
    site.serve("/", "<p>Otters")

    assert (await fetch(site.url(), ca_certificate=pem(intermediate))).document
    report = await fetch(site.url())

    assert outcome(report) == ("tls", False)
    assert "incomplete chain" in report.failure.detail
    assert "hushfind site set SITE --ca-certificate FILE" in report.failure.detail
    assert "PEM" in (await fetch(site.url(), ca_certificate="none")).failure.detail


async def test_a_plain_openssl_authority_is_trusted_where_python_is_strict(
    make_site, fetch, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "ca.key", tmp_path / "ca.pem"
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Pond"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *command.split(), *files], check=True, capture_output=True)
    authority = trustme.CA.from_pem(certificate.read_bytes(), key.read_bytes())
    site = make_site(tls=serving(authority.issue_cert("127.0.0.1"), tmp_path))
    site.serve("/", "<p>Otters")
    lenient = ssl.create_default_context

    def as_in_python_3_13():
        context = lenient()
        context.verify_flags |= ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)

    assert (await fetch(site.url(), ca_certificate=pem(authority))).document


async def test_a_trusted_issuer_excuses_no_other_fault(make_site, fetch, tmp_path):
    authority = trustme.CA()
    for cause, certificate in {
        "expired": authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC)),
        "wrong name": authority.issue_cert("other.test"),
    }.items():
        site = make_site(tls=serving(certificate, tmp_path))

        assert cause in (await fetch(site.url(), ca_certificate=pem(authority))).failure.detail


async def test_a_self_signed_certificate_is_named(make_site, fetch, tmp_path):
    own = trustme.CA()
    certificate = trustme.LeafCert(own.private_key_pem.bytes(), own.cert_pem.bytes(), [])
    site = make_site(tls=serving(certificate, tmp_path))

    assert "self-signed" in (await fetch(site.url())).failure.detail


async def test_a_server_that_takes_no_connection_is_unreachable():
    fetch = Harness(connect_seconds=0.1)
    with closing(socket.create_server(("127.0.0.1", 0))) as mute:
        report = await fetch(f"https://127.0.0.1:{mute.getsockname()[1]}/")
    await fetch.fetcher.close()

    assert outcome(report) == ("unreachable", True)


async def test_the_proxy_carries_pages_and_alone_sees_its_password(
    proxy, through, make_site, tmp_path
):
    authority, fetch = trustme.CA(), through(proxy.origin)
    proxy.serve("http://far.test/", "<p>Plain")
    proxy.behind = make_site(tls=serving(authority.issue_cert("far.test"), tmp_path))
    proxy.behind.serve("/", "<p>Secure")

    plain = await fetch("http://far.test/", permitted=False)
    secure = await fetch("https://far.test/", permitted=False, ca_certificate=pem(authority))

    assert (plain.document.text, secure.document.text) == ("Plain", "Secure")
    assert proxy.visits[0].headers["Proxy-Authorization"] == PASSWORD
    assert PASSWORD not in proxy.behind.visits[0].headers.values()


async def test_the_address_rule_holds_with_a_proxy(proxy, through, site):
    fetch = through(proxy.origin)
    for host in ("127.0.0.1", "site.test", "app.localhost"):
        report = await fetch(site.url().replace("127.0.0.1", host), permitted=False)
        assert outcome(report) == ("private-address", False)

    assert (await fetch(site.url())).status == 404
    assert (len(site.visits), proxy.visits) == (1, [])


async def test_a_failing_proxy_is_blamed_without_its_password(proxy, through, caplog):
    proxy.serve("http://far.test/", status=407)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for origin in (proxy.origin, f"http://127.0.0.1:{deaf.getsockname()[1]}"):
            for url in ("http://far.test/", "https://far.test/"):
                report = await through(origin, "hunter2")(url, permitted=False)

                assert outcome(report) == ("proxy", True)
                assert "hunter2" not in report.model_dump_json() + caplog.text
    with pytest.raises(InputError, match="HUSHFIND_PROXY"):
        OutboundProxy("http://otter:hunter2@proxy.test:port")


async def test_the_browser_goes_through_the_proxy_under_the_address_rule(proxy, through, site):
    program("chromium")
    scripts = f"<script src=/app.js></script><script src={site.url('/private.js')}></script>"
    proxy.serve("http://far.test/", f"<body>{scripts}")
    proxy.serve("http://far.test/app.js", body=b"document.body.append('Drawn')")

    report = await through(proxy.origin)("http://far.test/", permitted=False, render="always")

    assert (report.document.text, report.rendered) == ("Drawn", True)
    assert {visit.headers["Proxy-Authorization"] for visit in proxy.visits} == {PASSWORD}
    assert site.visits == [] and site.url("/private.js") not in proxy.requested_paths
