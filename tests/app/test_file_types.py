"""A folder and a site with one file of each common type: each is searchable, or named with why."""

import csv
import json
import re
from collections import Counter

import pytest

from tests.support.file_types import CONTAINERS, OTHERS, PICTURES, TEXTS
from tests.support.simulation import prose

MAKERS = TEXTS | CONTAINERS | PICTURES | OTHERS


@pytest.mark.parametrize("kind", ["folder", "site"])
def test_every_file_is_searchable_or_named_and_the_counts_add_up(up, make_site, tmp_path, kind):
    (folder := tmp_path / "files").mkdir()
    for ending, make in MAKERS.items():
        (folder / f"sample.{ending}").write_bytes(make(prose(ending, 8)))
    site = make_site(folder=folder)
    site.serve("/", html="Files" + "".join(f'<a href="sample.{e}">File</a>' for e in MAKERS))

    crawled = up.crawl(str(folder) if kind == "folder" else site.url())

    rows = list(csv.DictReader(up.run("report", "--csv").stdout.lstrip("\ufeff").splitlines()))
    own = {m[1]: row for row in rows if (m := re.search(r"/sample\.(\w+)$", row["url"]))}
    found = {e for e in MAKERS if any(f"sample.{e}" in url for url in up.found(prose(e, 1)))}
    named = {e for e, row in own.items() if row["reason"] and row["detail"]}
    assert len(MAKERS) >= 40 and own.keys() == MAKERS.keys()
    assert found >= TEXTS.keys() and {own[e]["outcome"] for e in TEXTS} == {"read"}
    assert found | named >= CONTAINERS.keys()
    assert named - PICTURES.keys() - CONTAINERS.keys() == OTHERS.keys()
    assert all(e in named or own[e]["url"] in up.found("sample", limit=100) for e in PICTURES)

    printed = json.loads(up.run("report", "--all", "--json").stdout)
    coverage = printed["reports"][0]["coverage"]
    assert +Counter(coverage) == Counter(row["outcome"] for row in rows) + Counter(found=len(rows))
    assert [each["url"] for each in printed["urls"]] == [row["url"] for row in rows]
    assert (crawled.urls.skipped, crawled.urls.failed) == (coverage["skipped"], coverage["failed"])
    assert f"Found {len(rows)}: {coverage['read']} read" in up.run("report").stdout
