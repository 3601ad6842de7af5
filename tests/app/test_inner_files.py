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
