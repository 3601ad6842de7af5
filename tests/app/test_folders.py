"""Folders and files, through a real worker."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import httpx2
import pytest

from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.folder import read_file
from hushfind.fetcher.http.body import Body
from tests.support.pdfs import text_pdf


@pytest.fixture
def papers(tmp_path):
    folder = tmp_path / "papers"
    (folder / "Tax law").mkdir(parents=True)
    (folder / "Tax law" / "levy_notes #1.PDF").write_bytes(text_pdf(["first page", "otter levy"]))
    (folder / "kept.txt").write_text("otter burrow")
    return folder


def names(up, query="otter"):
    return sorted(unquote(url).split("/", 4)[4] for url in up.found(query, limit=100))


def rescan(up):
    up.client.recrawl_site(up.client.sites()[0].id)
    up.client.wait()


def test_files_are_found_by_text_name_and_subfolder_and_open_through_the_hub(up, papers):
    assert "Reading papers" in up.run("site", "add", os.path.relpath(papers)).stdout
    up.client.wait()

    (hit,) = up.client.search('otter category:"tax law"').hits
    assert names(up, "notes") == ["Tax law/levy_notes #1.PDF"]
    assert (hit.page, hit.link.endswith("#page=2")) == (2, True)
    assert str(papers.parent) not in hit.model_dump_json()
    opened, preview = httpx2.get(hit.link), httpx2.get(hit.preview)
    assert opened.content == next(papers.rglob("*.PDF")).read_bytes()
    assert [r.headers["content-type"] for r in (opened, preview)] == [
        "application/pdf",
        "image/webp",
    ]


def test_a_page_in_a_folder_is_served_where_it_can_run_no_script(up, papers):
    (papers / "trick.html").write_text("<p>narwhal<script>fetch('/api/v1/status')</script>")
    up.crawl(str(papers))
    policy = httpx2.get(up.client.search("narwhal").hits[0].link).headers["content-security-policy"]
    assert policy.startswith("sandbox; default-src 'none'")


def test_added_changed_moved_and_deleted_files_are_noticed(up, papers):
    (papers / "gone.txt").write_text("otter holt")
    up.crawl(str(papers))
    before = {entry.content for entry in up.client.documents() if entry.url.endswith("PDF")}
    written = {file: file.stat().st_mtime_ns for file in (up.data / "documents").rglob("*.zst")}

    next(papers.rglob("*.PDF")).rename(papers / "moved.pdf")
    (papers / "gone.txt").unlink()
    (papers / "kept.txt").write_text("beaver lodge")
    (papers / os.fsdecode(b"caf\xe9.md")).write_text("# New\n\notter")
    rescan(up)

    assert (names(up), names(up, "beaver")) == (["caf\ufffd.md", "moved.pdf"], ["kept.txt"])
    assert before <= {entry.content for entry in up.client.documents()}
    assert all(file.stat().st_mtime_ns == time for file, time in written.items())  # Not converted.


@pytest.fixture
def mount_point(tmp_path):
    """An empty folder on another file system, as is left when a drive is unplugged."""
    places = [Path(name) for name in ("/dev/shm", "/var/tmp") if Path(name).is_dir()]
    others = [place for place in places if place.stat().st_dev != tmp_path.stat().st_dev]
    if not others:
        pytest.skip("This machine has one file system for temporary files.")
    with TemporaryDirectory(dir=others[0]) as folder:
        yield folder


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_is_an_outage_and_removes_nothing(
    up, papers, mount_point, mount_point_stays
):
    up.crawl(str(papers))
    away = papers.rename(papers.with_name("away"))
    if mount_point_stays:
        papers.symlink_to(mount_point)
    rescan(up)
    assert len(names(up)) == 2 and "unplugged" in up.client.sites()[0].problem

    papers.unlink(missing_ok=True)
    away.replace(papers)
    rescan(up)
    assert len(names(up)) == 2 and up.client.sites()[0].problem is None


def test_nothing_hidden_or_outside_the_folder_is_read(up, papers, tmp_path):
    (tmp_path / "outside").mkdir()
    for file in (tmp_path / "outside" / "secret.txt", papers / ".hidden.txt"):
        file.write_text("otter secret")
    (papers / "link.txt").symlink_to(tmp_path / "outside" / "secret.txt")
    (papers / "linked").symlink_to(tmp_path / "outside")
    os.mkfifo(papers / "pipe.txt")

    up.crawl(str(papers))

    assert (len(names(up)), names(up, "secret")) == (2, [])
    for path in (
        "link.txt",
        "linked/secret.txt",
        "%2E%2E/outside/secret.txt",
        "pipe.txt",
        "x%2F..%2F.hidden.txt",
    ):
        with pytest.raises(FetchError):
            read_file(papers, f"folder://1/papers/{path}", Body())


def test_all_that_is_not_read_is_named_to_the_operator_alone(up, papers):
    deep = papers.joinpath(*["é" * 120] * 5)
    for folder in (papers / ".git" / "objects", papers / "hub", deep):
        folder.mkdir(parents=True)
    key = f"-----BEGIN EC PRIVATE KEY-----\n{'A' * 64}\n"
    texts = {".git/objects/a.txt": "otter", "~$kept.docx": "otter", "blank.pdf": "", "deploy": key}
    for name, text in (texts | {"hub/hub.json": "{}", "hub/admin.token": "otter"}).items():
        (papers / name).write_text(text)
    (papers / "hearing.mp4").write_bytes(b"\0\0\0\x18ftypmp42" + bytes(500))
    (papers / "minutes.1998").write_bytes(text_pdf(["otter minutes"]))
    (papers / "shortcut").symlink_to(papers / "Tax law")
    os.mkfifo(papers / "pipe")

    site = up.crawl(str(papers))
    rescan(up)

    reasons = up.client.report(site.id).reasons
    named = {r.reason: sorted(unquote(e.url).split("/", 4)[4] for e in r.examples) for r in reasons}
    assert "…" in named.pop("long-path")[0]
    assert named == {
        "hidden": [".git/", "~$kept.docx"],
        "empty-file": ["blank.pdf"],
        "secret": ["deploy"],
        "data-folder": ["hub/"],
        "unsupported-type": ["hearing.mp4"],
        "link": ["shortcut"],
        "special-file": ["pipe"],
    }
    counts = up.client.site(site.id).urls
    assert (len(names(up)), counts.skipped, counts.failed) == (3, 8, 1)
    assert "As for .git/: It is hidden" in up.client.why(f"{papers}/.git/objects/a.txt").explanation
    assert not up.found("hearing OR deploy OR blank OR shortcut") and not list(up.client.changes())

    (papers / "blank.pdf").write_bytes(text_pdf(["otter at last"]))
    (papers / "kept.txt").unlink()
    (papers / "kept.txt").symlink_to("minutes.1998")
    rescan(up)
    assert names(up) == ["Tax law/levy_notes #1.PDF", "blank.pdf", "minutes.1998"]


def test_a_damaged_file_is_listed_with_its_reason_and_costs_nothing_else(up, papers):
    (papers / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    up.crawl(str(papers))
    assert len(names(up)) == 2
    assert any(
        "damaged" in line and "broken.pdf" in line for line in up.run("status").stdout.splitlines()
    )


def test_a_path_that_is_no_folder_is_refused_with_the_remedy(up, papers):
    assert "Name the folder" in up.run("site", "add", papers / "kept.txt").stderr
    assert "Check the path" in up.run("site", "add", "./absent").stderr
