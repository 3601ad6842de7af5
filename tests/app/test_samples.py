"""Other people's documents, scans among them, from a folder and over HTTP."""

import json
import os

import pytest

from tests.support import needs
from tests.support.running import Running

# The real program reads each picture once. The same pixels and options then get the same answer.
REMEMBERING = """#!/bin/bash
[[ -f $1 ]] || exec "{tesseract}" "$@"
answer="$0.$({{ cat "$1"; echo "${{@:2}}"; }} | cksum)"
[[ -f $answer ]] || {{ "{tesseract}" "$@" >"$0.$$" && mv "$0.$$" "$answer"; }} || exit
cat "$answer"
"""


@pytest.fixture(scope="module")
def shared_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    (folder / "tesseract").write_text(REMEMBERING.format(tesseract=needs.program("tesseract")))
    (folder / "tesseract").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        # Each converter must also work in a child that has loaded nothing else.
        with Running(folder / "data", forked=False) as running:
            yield running


@pytest.mark.parametrize("over_http", [False, True])
def test_every_phrase_of_the_sample_documents_is_found_on_its_page(up, make_site, over_http):
    folder = needs.shared("documents")
    expected = json.loads((folder / "expected.json").read_text())
    site = make_site(folder=folder)
    site.serve("/", "".join(f'<a href="{name}">{name}</a>' for name in expected))

    up.crawl(site.url() if over_http else str(folder))

    faults = []
    for name, facts in expected.items():
        for phrase in facts.get("phrases", []):
            query = '"{}"'.format(phrase["text"].replace('"', " "))
            for mode in ("blind", "hashed"):
                hit = next(
                    (h for h in up.client.search(query, mode, 30).hits if h.url.endswith(name)),
                    None,
                )
                if not hit or ("pages" in phrase and hit.page not in phrase["pages"]):
                    faults.append((name, query, mode, hit and hit.page))
    assert faults == []
    troubles = {each.url.rpartition("/")[2]: each.reason for each in up.client.status().troubles}
    assert troubles.pop("user-password.pdf") == "locked"
    assert set(troubles.values()) <= {"language-pack"}
