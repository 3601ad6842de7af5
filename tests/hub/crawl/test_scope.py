import pytest

from hushfind.errors import InputError
from hushfind.hub.crawl import scope


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org/"),
        (" Example.ORG/Rules/#top ", "https://example.org/Rules/"),
        ("example.org:8443/a", "https://example.org:8443/a"),
        ("localhost:8080", "http://localhost:8080/"),
        ("HTTP://bücher.example", "http://xn--bcher-kva.example/"),
    ],
)
def test_sources_are_read_as_people_type_them(typed, url):
    assert scope.start_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "htp://example.org",
        "https//example.org",
        "two words",
        "ftp://example.org",
        "https://",
        "./x",
    ],
)
def test_a_mistyped_source_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match="Write it like"):
        scope.start_url(typed)


def test_a_password_in_a_source_is_refused_and_not_repeated():
    with pytest.raises(InputError) as refusal:
        scope.start_url("https://ann:hunter2@example.org/")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("start", "target", "moved"),
    [
        ("http://a.org/", "https://www.a.org/en/home", "https://www.a.org/"),
        ("https://a.org/rules", "https://a.org/rules/", "https://a.org/rules/"),
        ("https://a.org/old/", "https://b.org/new/index.html", "https://b.org/new/"),
    ],
)
def test_the_scope_follows_a_start_url(start, target, moved):
    assert scope.moved_scope(start, scope.default_scope(start), target) == moved


@pytest.mark.parametrize(
    ("link", "queued"),
    [
        ("http://www.a.org/rules/x", "https://a.org/rules/x"),
        ("https://a.org.evil.example/rules/x", None),
        ("https://a.org/rulesque", None),
        ("https://sub.a.org/rules/x.pdf", None),
    ],
)
def test_links_to_a_variant_of_the_host_are_inside_and_lookalikes_are_not(link, queued):
    assert scope.Scope("https://a.org/rules/").admit(link) == queued
