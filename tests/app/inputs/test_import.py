import gzip
import json
import lzma
from datetime import date

import pytest

from hushfind.app.inputs.records import read_records

RECORD = {"url": "https://docs.example/a", "title": "Décret", "text": "otters"}
LINE = json.dumps(RECORD, ensure_ascii=False)


def read(tmp_path, content, name="records.jsonl"):
    (tmp_path / name).write_bytes(content)
    complaints = []
    return list(read_records(tmp_path / name, complaints.append, complaints.append)), complaints


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"\ufeff{LINE}\r\n\r\n  \r\n".encode()),
        ("a.jsonl", json.dumps({k.upper(): v for k, v in RECORD.items()} | {"id": 4}).encode()),
        ("a.jsonl", json.dumps(RECORD | {"author": None, "published": ""}).encode()),
        ("a.jsonl", f"{LINE}\r\n".encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(LINE.encode("utf-16-be"))),
        ("a.jsonl.GZ", gzip.compress(LINE.encode())),
        ("a.xz", lzma.compress(LINE.encode())),
    ],
)
def test_files_as_people_save_them_give_the_same_document(tmp_path, name, content):
    (document,), complaints = read(tmp_path, content, name)
    assert (document.model_dump(exclude_defaults=True), complaints) == (RECORD, [])


@pytest.mark.parametrize(
    "written",
    ["2024-03-25", "2024/3/25", "25.03.2024", "03/25/2024", "March 25, 2024", 20240325, 1711368000],
)
def test_dates_are_read_in_any_spelling_that_has_one_meaning(tmp_path, written):
    (document,), _ = read(tmp_path, json.dumps(RECORD | {"published": written}).encode())
    assert document.published == date(2024, 3, 25)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(RECORD | {"url": "/a"}).encode(), "not a whole http or https URL"),
        (b'{"url": "https://docs.example/b"}', "text: Field required"),
        (LINE.encode("cp1252"), "Save the file as UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "not an object"),
    ],
    ids=range(5),
)
def test_a_bad_line_is_named_and_costs_only_itself(tmp_path, line, cause):
    documents, (complaint,) = read(tmp_path, b"\n".join([LINE.encode(), line, LINE.encode()]))
    assert len(documents) == 2
    assert "line 2: " in complaint and cause in complaint


@pytest.mark.parametrize(
    ("written", "year"), [("25/03/67", 1967), ("25-Mar-71", 1971), ("March 25, '19", 2019)]
)
def test_a_year_of_two_digits_is_not_in_the_future(tmp_path, written, year):
    (document,), _ = read(tmp_path, json.dumps(RECORD | {"published": written}).encode())
    assert document.published == date(year, 3, 25)


@pytest.mark.parametrize(
    ("field", "written", "kept", "cause"),
    [
        ("published", "n.d.", None, "is not a date"),
        ("published", "0000-00-00", None, "is not a date"),
        ("published", "01/02/2024", None, "two ways. Write it as YYYY"),
        ("description", "a" * 2001, "a" * 1999 + "…", "cut to 2,000"),
        ("author", ["Otter"] * 400, ("Otter, " * 400)[:1999] + "…", "cut to 2,000"),
        ("category", {"id": 4}, None, "not text"),
    ],
    ids=range(6),
)
def test_a_bad_description_of_a_record_is_named_and_costs_only_itself(
    tmp_path, field, written, kept, cause
):
    (document,), (warning,) = read(tmp_path, json.dumps(RECORD | {field: written}).encode())
    assert (document.text, getattr(document, field)) == ("otters", kept)
    assert f"line 1: {field}: " in warning and cause in warning


def test_import_keeps_the_good_lines_and_exits_non_zero(up):
    result = up.run("import", "-", input=f"oops\n{LINE}\n")

    assert result.returncode == 1
    assert "line 1" in result.stderr and "1 new" in result.stdout
    assert up.found("decret") == [RECORD["url"]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [(True, True), ("Yes", True), (1, True), ("https://video.example/1", True), ("FALSE", False)],
)
def test_a_record_may_say_that_it_is_an_article_or_has_a_video(tmp_path, written, meant):
    record = RECORD | {"article": written, "Video": written, "picture": "otter.jpg"}

    (document,), complaints = read(tmp_path, json.dumps(record).encode())

    assert (document.article, document.video) == (meant, meant)
    assert len(complaints) == 1 and "not used: 'picture'." in complaints[0]


def test_fields_whose_text_is_not_used_are_named_once(tmp_path):
    line = json.dumps(RECORD | {"Summary": "a", "tags": ["b"], "note": "", "Date": "2024"})

    documents, (warning,) = read(tmp_path, f"{line}\n{line}".encode())

    assert len(documents) == 2 and "not used: 'Summary', 'tags'." in warning


def test_a_record_may_give_its_structure(tmp_path):
    structure = {
        "struck": [{"line": 0, "start": 0, "end": 3}],
        "links": [{"line": 0, "text": "otters", "target": "https://docs.example/b"}],
        "tables": [{"first": 0, "end": 1}],
        "clutter": [{"lines": ["Home"]}],
        "structured": True,
    }

    (document,), _ = read(tmp_path, json.dumps(RECORD | structure).encode())

    assert document.model_dump(exclude_defaults=True) == RECORD | structure


def test_an_exports_own_fields_are_not_taken_for_structure(tmp_path):
    own = {"links": ["https://docs.example/b"], "tables": 2, "anchors": [{"href": "#a"}]}

    (document,), _ = read(tmp_path, json.dumps(RECORD | own).encode())

    assert document.model_dump(exclude_defaults=True) == RECORD
