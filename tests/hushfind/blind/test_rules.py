"""The six rules of docs/privacy.md, where a server could tempt `Client` to break one.

`test_pir.py` has the randomness, and `test_searcher.py` the shapes, the tick and the files.
"""

from contextlib import closing
from types import SimpleNamespace

import pytest

from hushfind import Client
from hushfind.app.audit import Audit
from hushfind.blind import pir, rounds, searcher
from hushfind.errors import HushfindError
from tests.support.pdfs import text_pdf
from tests.support.proxy import Proxy
from tests.support.running import Running


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    papers = tmp_path_factory.mktemp("papers")
    (papers / "levy.pdf").write_bytes(text_pdf(["The otter levy"]))
    with Running(tmp_path_factory.mktemp("rules") / "data", whole_cards_bytes=0) as running:
        running.crawl(str(papers))
        yield running


@pytest.fixture
def visitor(proxy, tmp_path):
    with Client(proxy.url, "a-reader-key", cache=tmp_path) as client:
        client.load()
        proxy.exchanges.clear()
        yield client


@pytest.mark.parametrize("status", [200, 401, 403, 429])
def test_a_round_with_no_usable_answer_is_not_sent_again(visitor, proxy, status):
    proxy.instead = lambda exchange: exchange.body and (status, [], b'{"error": "No."}')

    with pytest.raises(HushfindError):
        visitor.search("otter")

    assert len(proxy.posts) == 1


def test_the_time_that_spelling_takes_is_inside_the_first_tick(visitor, proxy, monkeypatch):
    passed, amend, left = [], searcher.amend, []
    clock = SimpleNamespace(monotonic=lambda: sum(passed), sleep=passed.append)
    monkeypatch.setattr(rounds, "time", clock)
    monkeypatch.setattr(searcher, "amend", lambda *given: passed.append(0.06) or amend(*given))
    proxy.before_answer = lambda exchange: exchange.body and left.append(sum(passed))

    assert visitor.search("ottre").hits

    assert 0.06 in passed and left == pytest.approx([0.1, 0.2])


def test_completing_sends_nothing(visitor, proxy):
    assert visitor.complete("ott")[0] == "otter"
    assert proxy.exchanges == []


def test_a_cookie_is_never_sent_back(hub, tmp_path):
    def with_cookie(exchange):
        status, headers, body = proxy.forward(exchange)
        return status, [*headers, ("Set-Cookie", "visitor=7; Path=/")], body

    with closing(Proxy(hub.url)) as proxy, Client(proxy.url, cache=tmp_path) as client:
        proxy.instead = with_cookie
        assert client.search("otter").hits

    assert not any("cookie" in str(exchange.headers).lower() for exchange in proxy.exchanges)


def test_a_hits_file_and_preview_are_not_fetched(visitor, proxy):
    (hit,) = visitor.search("otter").hits

    assert hit.link.startswith(proxy.url) and hit.preview.startswith(proxy.url)
    assert all(exchange.path.startswith("/api/v1/snapshot") for exchange in proxy.exchanges)


def test_the_audit_reports_reads_that_are_not_fresh(hub, monkeypatch):
    monkeypatch.setattr(pir.secrets, "token_bytes", lambda count: b"\1" * count)

    report = "\n".join(Audit(hub.client).blind("otter"))

    assert "must never happen" in report and "no words were recovered" not in report
