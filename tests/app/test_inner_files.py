"""Files within files, from a folder and from a site, through a real worker."""

import io
import zipfile
from email.message import EmailMessage
from urllib.parse import unquote

import httpx2
import pytest

from hushfind.errors import InputError, NotFoundError
from tests.support import needs, outlook
from tests.support.pdfs import scanned_pdf, text_pdf

ORDER = text_pdf(["first page", "otter levy"])


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def mail(subject, body, files):
    message = EmailMessage()
    message["From"], message["Subject"] = "zoe@law.example", subject
    message["Date"] = "Mon, 25 Mar 2024 23:30:00 -0400"
    message.set_content(body, cte="base64")
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return bytes(message)


FILES = {
    "letter.eml": mail("Levy", "The badger writes.", {"arrêt #5.pdf": ORDER}),
    "note.msg": outlook.msg(
        {outlook.SUBJECT: "Weir", outlook.BODY: "The heron writes."},
        attachments=[{outlook.FILE_NAME: "weir.pdf", outlook.DATA: text_pdf(["salmon weir"])}],
    ),
    "all.zip": zipped(
        {
            "2024/dam.pdf": text_pdf(["beaver dam"]),
            "song.mp3": b"ID3\x04\0\0\0\0" * 9,
            "torn.pdf": b"%PDF-1.7 and no more",
            "in.eml": mail("Deep", "See within.", {"more.zip": zipped({"a.txt": "walrus ice"})}),
        }
    ),
}
FOUND = {
    "badger": "letter.eml",
    "otter": "letter.eml>arrêt #5.pdf",
    "heron": "note.msg",
    "salmon": "note.msg>weir.pdf",
    "beaver": "all.zip>2024/dam.pdf",
    "walrus": "all.zip>in.eml/more.zip/a.txt",
}


class Place:
    """A folder or a site that holds files. `a>b` names the file `b` within `a`."""

    def __init__(self, up, folder, site):
        self.up, self.folder, self.site = up, folder, site

    def publish(self, files, **options):
        for name, content in files.items():
            self.put(name, content)
        if self.site:
            self.site.serve("/", "Files: " + " ".join(f"<a href=/{n}>Get</a>" for n in files))
        self.added = self.up.crawl(self.site.url() if self.site else str(self.folder), **options)

    def put(self, name, content):
        if self.site:
            self.site.serve(f"/{name}", body=content)
        else:
            (self.folder / name).write_bytes(content)

    def recrawl(self):
        self.up.client.recrawl_site(self.added.id)
        self.up.client.wait()

    def url(self, name):
        return self.added.scope + name.replace(">", "#file=" if self.site else "/")

    def found(self, word):
        return list(map(unquote, self.up.found(word)))

    def outcomes(self):
        listed = self.up.client.urls(self.added.id)
        return {unquote(each.url): (each.outcome, each.reason) for each in listed}

    def news(self):
        return sorted((each.url, each.kind) for each in self.up.client.changes())


@pytest.fixture(params=["folder", "site"])
def place(request, up, site, tmp_path):
    return Place(up, tmp_path, site if request.param == "site" else None)


def test_inner_files_are_found_or_named_and_the_counts_add_up(up, place):
    place.publish(FILES)

    assert {word: place.found(word) for word in FOUND} == {
        word: [place.url(name)] for word, name in FOUND.items()
    }
    outcomes, coverage = place.outcomes(), up.client.report(place.added.id).coverage
    assert {url: each for url, each in outcomes.items() if each[0] != "read"} == {
        place.url("all.zip>song.mp3"): ("skipped", "unsupported-type"),
        place.url("all.zip>torn.pdf"): ("failed", "damaged"),
    }
    assert (coverage.found, coverage.read) == (len(outcomes), place.added.documents)
    assert (place.added.urls.skipped, place.added.urls.failed) == (1, 1)
    (hit,) = up.client.search("otter").hits
    assert httpx2.get(hit.link).content == (FILES["letter.eml"] if place.site else ORDER)
    assert up.client.document(hit.url).container == place.url("letter.eml")
    assert f"within {place.url('letter.eml')}" in up.client.why(hit.url).explanation
    assert (place.news(), up.client.check().faults) == ([], [])


def test_inner_files_change_and_go_with_their_container(up, place):
    kept = {"kept.txt": "The heron keeps to the weir."}
    place.publish({"a.zip": zipped(kept | {"fee.txt": "The fee is 5.", "old.txt": "badger"})})
    place.recrawl()
    assert place.found("badger") == [place.url("a.zip>old.txt")]

    place.put("a.zip", zipped(kept | {"fee.txt": "The fee is 7.", "new.txt": "walrus"}))
    place.recrawl()

    kinds = {"fee.txt": "changed", "new.txt": "new", "old.txt": "removed"}
    assert place.news() == [(place.url(f"a.zip>{name}"), kind) for name, kind in kinds.items()]
    assert (place.found("badger"), len(place.found("heron"))) == ([], 1)
    assert place.url("a.zip>old.txt") not in place.outcomes()
    fee, visitor = place.url("a.zip>fee.txt"), f"{up.url}/api/v1/history"
    assert len(httpx2.get(visitor, params={"url": fee}).json()["versions"]) == 2

    up.client.change_site(place.added.id, exclude=["*.zip"])
    up.client.wait()
    assert place.found("heron OR walrus OR fee") == []
    assert httpx2.get(visitor, params={"url": fee}).status_code == 404
    assert fee not in place.outcomes()

    up.client.change_site(place.added.id, exclude=[])
    up.client.wait()
    assert len(place.found("heron OR walrus OR fee")) == 3


def test_a_purge_erases_what_the_container_holds(up, tmp_path):
    (place := Place(up, tmp_path, None)).publish({"a.zip": zipped({"b.txt": "walrus"})})
    with pytest.raises(InputError, match=r"within .*a\.zip, .* Purge that"):
        up.client.purge(place.url("a.zip>b.txt"))

    assert up.client.purge(place.url("a.zip")).versions == 2

    assert place.found("walrus") == []
    assert not list((up.data / "documents" / str(place.added.id)).rglob("*.zst"))
    with pytest.raises(NotFoundError):
        up.client.history(place.url("a.zip>b.txt"))
    assert up.client.check().faults == []


def test_a_damaged_inner_file_is_read_again_from_its_container(up, tmp_path):
    (place := Place(up, tmp_path, None)).publish({"a.zip": zipped({"b.txt": "walrus"})})
    content = up.client.document(url := place.url("a.zip>b.txt")).content
    next((up.data / "documents").rglob(f"{content}.zst")).write_bytes(b"torn")

    assert up.client.check().faults
    up.client.wait()

    assert up.client.document(url).document.text == "walrus"
    assert set(place.outcomes().values()) == {("read", "")}


def test_the_same_letter_with_another_attachment_is_no_copy(up, site):
    letters = {f"{word}.eml": mail("Hi", "See.", {"a.txt": word.encode()}) for word in FOUND}
    (place := Place(up, None, site)).publish(letters)
    assert all(place.url(f"{word}.eml>a.txt") in place.found(word) for word in FOUND)


def test_an_inner_scan_is_read_by_ocr_once(up, site):
    needs.program("tesseract")
    scan = {"scan.pdf": scanned_pdf(["The walrus permit is suspended until the end of March."])}
    (place := Place(up, None, site)).publish({"a.zip": zipped(scan)})
    assert place.found("walrus") == [url := place.url("a.zip>scan.pdf")]

    place.put("a.zip", zipped(scan | {"b.txt": "badger"}))
    place.recrawl()

    assert (place.found("walrus"), place.outcomes()[url]) == ([url], ("read", ""))
    assert len(up.client.history(url).versions) == 2  # As it came, and after OCR.


def downloads(up, url):
    """Return what a visitor is answered for each version's original, oldest first."""
    asked = [{"id": each.id} for each in up.client.history(url).versions if each.original]
    route = f"{up.url}/api/v1/version/original"
    return [httpx2.get(route, params=each).status_code for each in asked]


def test_no_container_gives_away_what_is_kept_back(up, tmp_path):
    def opens(name):
        return httpx2.get(f"{up.url}/api/v1/file", params={"url": place.url(name)}).status_code

    clean = {"clean.zip": zipped({"b.txt": "badger"})}
    files = {
        "a.zip": zipped(clean | {"keys.zip": zipped({"prod.env": "KEY=1"})}),
        "dot.zip": zipped({".git/config": "password"}),
        "a.eml": mail("Keys", "Here.", {"prod.env": b"KEY=2"}),
    }
    (place := Place(up, tmp_path, None)).publish(files)

    for name in (*files, "a.zip>keys.zip"):
        assert (opens(name), downloads(up, place.url(name))) == (404, [404])
    assert opens("a.zip>clean.zip") == opens("a.zip>clean.zip/b.txt") == 200
    assert place.outcomes()[place.url("dot.zip>.git/config")] == ("skipped", "hidden")
    as_operator = httpx2.get(
        f"{(up.data / 'hub.url').read_text().rstrip('/')}/api/v1/file",
        params={"url": place.url("a.zip")},
        headers={"authorization": f"Bearer {up.token('admin')}"},
    )
    assert as_operator.content == files["a.zip"]

    place.put("a.zip", zipped(clean | {"keys.zip": zipped({"none.txt": "No keys."})}))
    place.put("a.eml", mail("Keys", "Here.", {}))
    place.recrawl()

    for name in ("a.zip", "a.eml", "a.zip>keys.zip"):
        assert (opens(name), downloads(up, place.url(name))) == (200, [404, 200])


def test_an_inner_file_can_be_excluded_and_let_in_again(up, place):
    inner = {"pay.txt": "walrus", "old.zip": zipped({"c.txt": "otter"}), "b.txt": "badger"}
    place.publish({"a.zip": zipped(inner)}, exclude=["old.zip$"])
    pay, container = place.url("a.zip>pay.txt"), place.url("a.zip")
    assert (place.found("otter"), place.found("walrus")) == ([], [pay])

    up.client.change_site(place.added.id, exclude=["pay.txt"])
    up.client.wait()

    assert (len(place.found("otter OR badger")), place.found("walrus")) == (2, [])
    assert place.outcomes()[pay][1] == "excluded"
    assert httpx2.get(f"{up.url}/api/v1/history", params={"url": pay}).status_code == 404
    assert downloads(up, container) == [404]

    up.client.change_site(place.added.id, exclude=[])
    up.client.wait()

    assert (place.found("walrus"), downloads(up, container)) == ([pay], [200])
    assert up.client.check().faults == []


def test_a_purge_erases_an_excluded_inner_file(up, tmp_path):
    place = Place(up, tmp_path, None)
    place.publish({"a.zip": zipped({"b.txt": "walrus"})}, exclude=["b.txt"])
    up.client.purge(place.url("a.zip"))
    assert not list((up.data / "documents" / str(place.added.id)).rglob("*.zst"))


def test_a_container_that_was_first_seen_within_another_is_opened(up, tmp_path):
    letter = FILES["letter.eml"]
    (place := Place(up, tmp_path, None)).publish({"a.zip": zipped({"letter.eml": letter})})
    place.put("letter.eml", letter)
    place.recrawl()
    assert place.outcomes()[place.url("letter.eml>arrêt #5.pdf")] == ("read", "")


def test_why_takes_an_inner_name_as_typed(up, site):
    (place := Place(up, None, site)).publish({"letter.eml": FILES["letter.eml"]})
    assert up.client.why(place.url("letter.eml>arrêt #5.pdf")).indexed
    missing = up.client.why(place.url("letter.eml>other.pdf"))
    assert (missing.indexed, "No such file" in missing.explanation) == (False, True)
