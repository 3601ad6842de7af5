"""Whatever is withdrawn, no public route gives a visitor any of it, and it can return whole."""

import pytest

from tests.support.running import Running, eventually
from tests.support.visitor import BLIND_READS, Visitor

OLD, NEW = "quokkaword", "wombatword"
EVERYWHERE = {"/search", BLIND_READS, "/snapshot/files/{name}", "/changes/files/{name}"}
EVERYWHERE |= {
    "/excerpt",
    "/changes",
    "/changes.atom",
    "/changes.csv",
    "/version",
    "/version/original",
    "/diff",
}


def page(word, head=""):
    return f"<title>Case {word}</title>{head}<p>The board heard the case of {word} in May."


def recrawl(up):
    for site in up.client.sites():
        up.client.recrawl_site(site.id)
    up.client.wait()


def entries(up, url):
    return [(c.kind, c.withdrawn, bool(c.excerpt)) for c in up.client.changes() if c.url == url]


def texts(up, url):
    versions = up.client.history(url).versions
    return [None if v.removed else up.client.version(v.id).title for v in versions]


@pytest.fixture
def own(tmp_path):
    """A hub of this test alone, so that its versions have low ids."""
    with Running(tmp_path / "data", requests_per_minute=0) as running:
        yield running


def check_withdrawal(up, url, withdraw, let_in):
    visitor = Visitor(up.url, url)
    assert visitor.routes_that_give(NEW) >= EVERYWHERE

    withdraw()
    recrawl(up)

    assert visitor.routes_that_give(NEW) == visitor.routes_that_give(OLD) == set()
    assert entries(up, url) == [("changed", True, False), ("removed", True, False)]
    assert texts(up, url) == [f"Case {OLD}", f"Case {NEW}", None]

    let_in()
    recrawl(up)

    assert visitor.routes_that_give(NEW) >= EVERYWHERE
    assert visitor.routes_that_give(OLD) >= {"/version", "/diff", "/changes/files/{name}"}
    assert entries(up, url)[:2] == [("changed", False, True), ("removed", True, False)]


@pytest.mark.parametrize("cause", ["excluded", "noindex", "robots"])
def test_a_page_is_withdrawn_from_every_route_and_returns_whole(own, site, cause):
    site.serve("/", "<p>The board. <a href=/case>More</a> <a href=/about>More</a>")
    site.serve("/about", "<p>The board meets on Mondays.")
    site.serve("/case", page(OLD))
    site_id = own.crawl(site.url()).id
    site.serve("/case", page(NEW))
    recrawl(own)

    def set_to(is_out):
        if cause == "excluded":
            own.client.change_site(site_id, exclude=["/case"] * is_out)
        elif cause == "noindex":
            site.serve("/case", page(NEW, "<meta name=robots content=noindex>" * is_out))
        else:
            site.serve("/robots.txt", body=b"User-agent: *\n" + b"Disallow: /case\n" * is_out)

    check_withdrawal(own, site.url("/case"), lambda: set_to(True), lambda: set_to(False))


@pytest.mark.parametrize("cause", ["deleted", "excluded"])
def test_a_folders_last_file_is_withdrawn_from_every_route_and_returns_whole(own, tmp_path, cause):
    file = tmp_path / "papers" / "hr" / "case.html"
    file.parent.mkdir(parents=True)
    file.write_text(page(OLD))
    site_id = own.crawl(str(tmp_path / "papers")).id
    file.write_text(page(NEW))
    recrawl(own)

    def set_to(is_out):
        if cause == "excluded":
            own.client.change_site(site_id, exclude=["/hr/"] * is_out)
        else:
            file.unlink() if is_out else file.write_text(page(NEW))

    (url,) = own.found(NEW)
    check_withdrawal(own, url, lambda: set_to(True), lambda: set_to(False))


def test_a_withdrawal_reaches_every_route_with_nobody_waiting_for_it(own, tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    (folder / "other.txt").write_text("Another paper.")
    site_id = own.crawl(str(folder)).id
    (folder / "case.html").write_text(page(NEW))
    recrawl(own)
    visitor = Visitor(own.url, *own.found(NEW))
    assert visitor.routes_that_give(NEW) >= EVERYWHERE | {"/file"}

    (folder / "case.html").unlink()
    own.client.recrawl_site(site_id)

    eventually(lambda: not visitor.routes_that_give(NEW))


def test_a_public_hub_gives_only_current_versions_of_a_folder_unless_its_site_asks(tmp_path):
    file = tmp_path / "papers" / "case.html"
    file.parent.mkdir()
    with Running(tmp_path / "data", public=True, requests_per_minute=0) as up:
        (tmp_path / "papers" / "other.txt").write_text("Another paper.")
        site_id = up.crawl(str(file.parent)).id
        for word in (OLD, NEW):
            file.write_text(page(word))
            recrawl(up)
            visitor = Visitor(up.url, *up.found(word))
            assert visitor.routes_that_give(word) >= EVERYWHERE  # So watches work.
        assert visitor.routes_that_give(OLD) == set()
        assert texts(up, *visitor.documents) == [f"Case {OLD}", f"Case {NEW}"]

        up.client.change_site(site_id, public_history=True)
        up.client.flush()

        assert visitor.routes_that_give(OLD) >= {"/version", "/diff", "/changes/files/{name}"}
