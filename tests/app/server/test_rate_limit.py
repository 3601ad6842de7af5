import pytest
from starlette.datastructures import Headers

from hushfind.app.server.rate_limit import RateLimiter
from hushfind.errors import RateError
from hushfind.settings import Settings
from tests.support.hubs import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def visitors(clock):
    return RateLimiter(Settings(requests_per_minute=60), clock)


def allowed(visitors, address, path="/api/v1/search", headers=None):
    """Ask until refused, and return how often that was."""
    sent = Headers({"host": "localhost:8000"} | (headers or {}))
    scope = {"type": "http", "client": (address, 1), "path": path, "headers": sent.raw}
    for count in range(1000):
        try:
            visitors.count(scope, sent)
        except RateError:
            return count
    return None


def test_a_minutes_requests_may_come_at_once_and_then_at_the_steady_rate(visitors, clock):
    assert allowed(visitors, "203.0.113.7") == 60
    clock.now += 10
    assert allowed(visitors, "203.0.113.7") == 10
    assert allowed(visitors, "203.0.113.8", "/search.js") == pytest.approx(600, abs=1)


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("2001:db8:0:1::1", "2001:db8:0:1::2", 0),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", 60),
        ("203.0.113.7", "::ffff:203.0.113.7", 0),
        ("::ffff:203.0.113.7", "::ffff:203.0.113.8", 60),
        ("127.0.0.1", "127.0.0.1", None),
    ],
)
def test_a_visitor_is_an_address_or_an_ipv6_subscriber(visitors, first, second, left):
    allowed(visitors, first)
    assert allowed(visitors, second) == left


@pytest.mark.parametrize(
    ("proxy", "headers", "limit"),
    [
        ("127.0.0.1", {"host": "search.example"}, 60),
        ("127.0.0.1", {"x-real-ip": "203.0.113.7"}, 60),
        ("127.0.0.1", {"via": "1.1 squid"}, 60),
        ("10.0.0.2", {}, 60),
        ("10.0.0.2", {"via": "1.1 hushfind"}, None),
        ("10.0.0.2", {"x-forwarded-for": "10.0.0.2"}, None),
        ("127.0.0.1", {}, None),
    ],
)
def test_a_trusted_proxy_that_names_no_visitor_is_one_visitor(clock, caplog, proxy, headers, limit):
    settings = Settings(requests_per_minute=60, trusted_proxies="127.0.0.1,10.0.0.2")

    assert allowed(RateLimiter(settings, clock), proxy, headers=headers) == limit
    assert caplog.text.count("without X-Forwarded-For") == bool(limit)


def test_an_address_is_forgotten_once_it_owes_nothing(visitors, clock):
    allowed(visitors, "203.0.113.7")
    visitors.forget()
    assert allowed(visitors, "203.0.113.7") == 0
    clock.now += 61
    visitors.forget()
    assert not visitors._full_at
