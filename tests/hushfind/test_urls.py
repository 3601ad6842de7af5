import json

import pytest

from hushfind.urls import origin, resolve, url_hash
from hushfind.wire.documents import MAX_URL_LENGTH
from tests.support.needs import shared


def test_the_web_platform_cases_agree():
    entries = json.loads(shared("urls/urltestdata.json").read_text(encoding="utf-8"))
    cases = [entry for entry in entries if isinstance(entry, dict)]

    def expected(case):
        is_web = case.get("protocol") in ("http:", "https:")
        return case["href"].partition("#")[0] if is_web else None

    assert len(cases) > 800
    assert [case for case in cases if resolve(case["input"], case["base"]) != expected(case)] == []


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("../get?z=1&a=%2f#part", "https://site.test/get?z=1&a=%2f"),
        ("\\\\OTHER.test:443\\é", "https://other.test/%C3%A9"),
        ("javascript:void(0)", None),
        ("http://[broken", None),
        ("x" * MAX_URL_LENGTH, None),
    ],
)
def test_a_link_is_read_as_a_browser_reads_it(reference, url):
    assert resolve(reference, "https://site.test/rules/") == url


def test_an_origin_has_no_credentials_or_path():
    assert origin("http://user:secret@site.test:8080/a@b/c") == "http://site.test:8080"


def test_a_url_hash_is_the_start_of_its_sha1():
    assert url_hash("abc") == 0xA9993E364706816A >> 1
