"""Files that hold files: each is read, or named with a reason."""

import bz2
import gzip
import lzma
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile
import zlib
from io import BytesIO

import pytest
import zstandard

from hushfind.fetcher.convert.archives.walk import walk
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import check_head, check_type, convert
from hushfind.fetcher.failures import FetchError
from tests.support import archives as a
from tests.support import office, outlook, pdfs
from tests.support.archives import FILES, tarred, zipped

URL = "https://example.org/download"
GOOD = ("good.txt", "Kelp")
NOISE = random.Random(1).randbytes(60_000).hex()
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


def read(content, url=URL, **fields):
    """Return each member's text, or else its reason, by its path. Or the reason for the whole."""
    source = SourceFile(url, "", content, **fields)
    try:
        conversion = convert(source)
    except FetchError as error:
        return error.failure.reason
    return {
        " > ".join(each.path): each.failure.reason if each.failure else document.text
        for each in walk(source, conversion)
        if each.failure or (document := each.conversion.document)
    }


def test_files_are_read_at_every_level_under_names_of_their_own():
    inner = zipped(("a.txt", "Kelp"), ("a.txt", "Urchins"), ("a (2).txt", "Crabs"), ("..", "Eels"))
    assert read(zipped(("2024/more.zip", inner), ("../../b.html", "<p>Otters"))) == {
        "2024/more.zip > a.txt": "Kelp",
        "2024/more.zip > a (2).txt": "Urchins",
        "2024/more.zip > a (2) (2).txt": "Crabs",
        "2024/more.zip > unnamed": "Eels",
        "b.html": "Otters",
    }


KINDS = {
    **{f"zip{method}": zipped(*FILES.items(), method=method) for method in (0, 8, 12, 14)},
    **{f"tar.{pack.__module__}": pack(tarred(*FILES.items())) for pack in COMPRESSORS},
    "tar": tarred(*FILES.items()),
    "7z": a.SEVEN_ZIP,
    "rar": a.RAR,
    "iso": a.ISO,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_known_by_its_bytes(kind):
    check_head(SourceFile(URL, "", KINDS[kind]))
    assert read(KINDS[kind], f"{URL}.html") == FILES


def test_a_cabinet_is_read_and_no_archive_is_refused_by_its_media_type():
    for name in ("x-tar", "x-xz", "x-bzip2", "x-7z-compressed", "vnd.ms-cab-compressed"):
        check_type(f"application/{name}", URL)
    assert read(a.cabinet("d\\b.txt", b"Kelp")) == {"d/b.txt": "Kelp"}


@pytest.mark.parametrize("pack", COMPRESSORS)
def test_a_compressed_file_is_its_one_file(pack):
    packed = pack(b"# Otters\n\nThey *eat*.")
    document = convert(SourceFile(f"{URL}.md.gz?v=1", "application/gzip", packed)).document
    assert (document.title, document.text) == ("Otters", "Otters\nThey eat.")
    assert read(pack(NOISE.encode())[:-2000]) == "damaged"


def test_a_gz_that_was_unpacked_on_its_way_is_read():
    assert (
        convert(SourceFile(f"{URL}.txt.gz", "application/x-gzip", b"Kelp")).document.text == "Kelp"
    )


def test_a_bootable_disc_image_is_not_called_damaged():
    assert read(b"\x33\xed" + a.ISO[2:], f"{URL}.iso") == "unsupported-type"


def test_a_compressed_scan_is_unpacked_for_ocr():
    scan = pdfs.scanned_pdf(["Otters"])
    source = SourceFile(f"{URL}.pdf.gz", "", gzip.compress(scan))
    (member,) = walk(source, convert(source))
    assert (member.path, member.source.content) == (("download.pdf",), scan)


def test_a_large_file_waits_on_disk_and_is_then_deleted():
    content = tarred(GOOD, ("noise", NOISE * 3)) + bytes(17_000_000)
    source = SourceFile(URL, "", zipped(("a.tar", content)))
    members = walk(source, convert(source))
    path = next(members).source.data
    assert path.stat().st_size == len(content)
    assert next(members).conversion.document.text == "Kelp"
    members.close()
    assert not path.parent.exists()


@pytest.mark.parametrize(
    ("name", "code_page", "languages"),
    [
        ("Gebühren für Änderungen.txt", "cp850", ()),
        ("Größe.txt", "cp437", ()),
        ("arrêté.txt", "utf-8", ()),
        ("Приказ 5.txt", "cp866", ()),
        ("お知らせ表.txt", "cp932", ()),
        ("行政处罚.txt", "gbk", ()),
        ("결정문.txt", "cp949", ("ko-KR",)),
        ("Załącznik.txt", "cp852", ("pl",)),
    ],
)
def test_names_in_old_code_pages_are_read(name, code_page, languages):
    raw = name.encode(code_page)
    packed = zipped(("x" * len(raw), "Kelp")).replace(b"x" * len(raw), raw)
    assert read(packed, languages=languages) == {name: "Kelp"}


def test_a_name_in_the_unicode_field_wins():
    field = struct.pack("<BI", 1, zlib.crc32(b"_.txt")) + "Ω.txt".encode()
    packed = zipped(("_.txt", "Kelp"), extra=struct.pack("<HH", 0x7075, len(field)) + field)
    assert read(packed) == {"Ω.txt": "Kelp"}


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        ({"flag_bits": 1}, "locked"),
        ({"compress_type": 9}, "unsupported-type"),
        ({"external_attr": stat.S_IFLNK << 16, "create_system": 3}, "link"),
        ({"CRC": 1}, "damaged"),
        ({"file_size": 2}, "damaged"),
        ({"compress_type": 12}, "damaged"),
        ({"compress_size": 5000}, "damaged"),
    ],
)
def test_an_unreadable_member_costs_only_itself(stated, reason):
    assert read(zipped(("a.txt", "Otters"), GOOD, **stated)) == {
        "a.txt": reason,
        "good.txt": "Kelp",
    }


def test_what_is_no_document_is_named_but_for_folders_and_a_systems_notes():
    packed = tarred(
        *[("./d", "", tarfile.DIRTYPE), ("__MACOSX/._a", "x"), ("d/.DS_Store", "x")],
        *[("link", "", tarfile.SYMTYPE), ("pipe", "", tarfile.FIFOTYPE), ("./.git/config", "x")],
        *[("empty", ""), ("a.pdf", "%PDF-1.4"), ("film", bytes(range(32))), GOOD],
    )
    assert read(packed) == {
        "link": "link",
        "pipe": "special-file",
        ".git/config": "hidden",
        "empty": "empty-file",
        "a.pdf": "damaged",
        "film": "unsupported-type",
        "good.txt": "Kelp",
    }
    assert read(zipped()) == read(zipped(("d/", ""))) == "empty-file"


def test_secrets_in_a_folders_archives_are_kept_back():
    packed = zipped(("d/credentials.json", "{}"), ("a.token.gz", gzip.compress(b"x")))
    assert set(read(packed, "folder://host/1/a.zip").values()) == {"secret"}


def test_passwords_are_named():
    assert read(a.LOCKED_RAR) == dict.fromkeys(FILES, "locked")
    assert read(a.LOCKED_SEVEN_ZIP) == "locked"


def test_a_damaged_tar_keeps_its_whole_files():
    packed = bytearray(tarred(("a.txt", "Otters"), ("b.txt", "Eels"), GOOD))
    packed[1024 + 150] ^= 1  # The second header's checksum.
    assert read(bytes(packed)) == {"a.txt": "Otters", "b.txt": "damaged", "good.txt": "Kelp"}
    cut = gzip.compress(tarred(GOOD, ("b.txt", NOISE)))[:-5000]
    assert read(cut) == {"good.txt": "Kelp", "b.txt": "damaged", "…": "damaged"}


@pytest.mark.parametrize("kind", ["zip8", "7z", "rar"])
def test_an_archive_that_is_cut_short_is_damaged(kind):
    assert read(zipped(("a", KINDS[kind][:40]), GOOD)) == {"a": "damaged", "good.txt": "Kelp"}


def test_winmail_dat_gives_its_body_and_attachments():
    name = "Décision finale.txt\0".encode("utf-16-le")
    properties = struct.pack("<IHHIHHII", 2, 3, 0x3705, 1, 0x1F, 0x3707, 1, len(name)) + name
    packed = a.tnef(
        *[(1, 0x69007, struct.pack("<II", 1251, 0)), (1, 0x2800C, "Привет\0".encode("cp1251"))],
        *[(2, 0x69002, bytes(14)), (2, 0x18010, b"DECISI~1.TXT\0"), (2, 0x6800F, b"Otters")],
        *[(2, 0x69005, properties), (2, 0x69002, bytes(14)), (2, 0x18010, b"b.txt\0")],
        (2, 0x6800F, b"Kelp"),
    )
    expected = {"message.txt": "Привет", "Décision finale.txt": "Otters", "b.txt": "Kelp"}
    assert read(packed) == expected
    assert read(packed[:-4]) == expected | {"b.txt": "empty-file", "…": "damaged"}


def test_files_embedded_in_an_office_document_are_read():
    def word(text):
        return office.docx(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")

    package = b"\0\0\0\0\2\0a.txt\0C:\\a.txt\0\0\0\3\0\2\0\0\0t\0\4\0\0\0Kelp"
    parts = {
        "annex.docx": word("Annex"),
        "1.bin": outlook.compound({"\1Ole10Native": package}),
        "2.bin": outlook.compound({"CONTENTS": pdfs.text_pdf(["Otters eat urchins."])}),
        "3.bin": outlook.compound({"Equation Native": b"x"}),
    }
    with zipfile.ZipFile(packed := BytesIO(word("Order")), "a") as archive:
        for name, content in parts.items():
            archive.writestr(f"word/embeddings/{name}", content)
    expected = {"annex.docx": "Annex", "a.txt": "Kelp", "2.bin": "Otters eat urchins."}
    assert read(packed.getvalue()) == expected


def test_a_signed_bundle_is_an_archive_and_no_open_document():
    found = read(zipped(("mimetype", "application/vnd.etsi.asic-e+zip"), GOOD))
    assert found["good.txt"] == "Kelp"


def test_a_small_file_is_read_however_tightly_it_packs():
    text = "Otters" + " " * 3_000_000
    packed = zipped(("a.txt", text), method=zipfile.ZIP_BZIP2)
    assert len(text) > 1000 * len(packed)
    assert read(packed) == {"a.txt": "Otters"}


def nested(pack, depth, content=b"Otters"):
    for _ in range(depth):
        content = pack(content)
    return content


def overlapping():
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a" * 15_000_000)
        archive.filelist *= 500
    return packed.getvalue()


def endless_tar():
    """Return a gigabyte in a megabyte."""
    header = tarfile.TarInfo("a.txt")
    header.size = 10**9
    return gzip.compress(header.tobuf()) + gzip.compress(b"a" * 10**7) * 100


def understated():
    """Return a ZIP whose one file says that it has 5 bytes, and has 2 GB."""
    stream = bz2.compress(b"a" * 2_000_000) * 1000
    return zipped(("a.txt", stream), method=0, compress_type=zipfile.ZIP_BZIP2, file_size=5)


BOMBS = {
    "thousandfold": lambda: zipped(("a.txt", b"a" * 50_000_000)),
    "many": lambda: zipped(*[(f"{n}.txt", b"a" * 1_100_000) for n in range(30)]),
    "understated": understated,
    "overlapping": overlapping,
    "tar.gz": endless_tar,
    "gz.gz": lambda: gzip.compress(gzip.compress(b"a" * 10**7) * 1000),
    "7z": lambda: a.SEVEN_ZIP_BOMB,
    "deep": lambda: nested(lambda inner: zipped(("z.zip", inner)), 50),
    "deep gz": lambda: nested(gzip.compress, 50),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_bomb_is_refused_in_little_memory_and_costs_nothing_else(kind):
    bomb = BOMBS[kind]()
    packed = zipped(("bomb", bomb), GOOD)
    read(zipped(GOOD))  # Imports are not measured.
    tracemalloc.start()
    try:
        alone, beside = read(bomb), read(packed)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80_000_000
    assert beside.pop("good.txt") == "Kelp"
    for reasons in (
        {alone} if isinstance(alone, str) else set(alone.values()),
        set(beside.values()),
    ):
        assert reasons - {"damaged"} == {"too-deep" if "deep" in kind else "too-large"}


def test_a_file_that_holds_itself_is_refused():
    assert gzip.decompress(a.QUINE) == a.QUINE
    assert read(zipped(("quine.gz", a.QUINE), GOOD)) == {"quine.gz": "too-deep", "good.txt": "Kelp"}


def test_nested_archives_share_one_allowance():
    inner = zipped(("a", bytes(9_000_000)))
    found = read(zipped(*[(f"{n}.zip", inner) for n in range(5)]))
    assert list(found.values()) == ["unsupported-type"] * 2 + ["too-large"] * 3


def test_nested_archives_share_one_count_of_files():
    inner = zipped(*[(str(n), "") for n in range(6000)], method=0)
    found = read(zipped(("a.zip", inner), ("b.zip", inner), GOOD))
    assert len(found) == 10_000  # Two are the archives, and two stand for the rest.
    assert found["b.zip > …"] == found["…"] == "too-many-files"
