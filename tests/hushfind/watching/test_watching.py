"""Matching, the watch file, and reading the log from a server that a test fills."""

import json
import zlib
from contextlib import closing, nullcontext
from importlib.resources import files

import pytest

from hushfind.client import Client
from hushfind.errors import InputError, UnavailableError
from hushfind.settings import load_settings
from hushfind.transport import Transport
from hushfind.watching.alerts import find_alerts
from hushfind.watching.file import Watch, WatchFile
from hushfind.watching.log import LogReader
from hushfind.watching.matching import WatchMatcher
from hushfind.watching.progress import Progress
from hushfind.watching.rules import require_covered, require_watchable
from hushfind.watching.wording import edit_line, section_link
from hushfind.wire.changes import Edit, Log, LogPart, WatchedSite
from tests.support.logs import ServedLog

VECTORS = json.loads((files("hushfind.web") / "watch-vectors.json").read_bytes())


@pytest.fixture
def served(site):
    return ServedLog(site)


def alerts(served, **cursors):
    with closing(Transport(served.url, None)) as transport:
        return find_alerts(LogReader(transport), {q: Progress(n) for q, n in cursors.items()})[:2]


def failures(served, **limits):
    with closing(Transport(served.url, None)) as transport:
        reader = LogReader(transport, **limits)
        assert find_alerts(reader, {"otters": Progress(0)})[:2] == ([], {"otters": Progress(0)})
        return " ".join(reason for _, reason in reader.failures)


@pytest.mark.parametrize(
    ("kind", "vector"),
    [
        pytest.param(kind, vector, id=vector["name"])
        for kind in ("", "structured_")
        for vector in VECTORS[f"{kind}queries"]
    ],
)
def test_a_query_matches_the_changes_that_the_vectors_name(kind, vector):
    part, queries = LogPart.model_validate(VECTORS[f"{kind}part"]), [vector["query"]]
    labels = {site["id"]: site["label"] for site in VECTORS[f"{kind}sites"]}
    matcher = WatchMatcher(queries, part.families, labels)

    assert [each.id for each in part.changes if matcher.match(each, queries)] == vector["ids"]


@pytest.mark.parametrize("vector", VECTORS["refusals"], ids=lambda vector: vector["query"])
def test_a_watch_is_refused_with_its_reason_only_if_it_can_never_match(vector):
    state = {"crawled": True, "paused": False, "checked": None, "health": "ok"}
    sites = [WatchedSite(**site, **state) for site in VECTORS["structured_sites"]]

    with pytest.raises(InputError, match=vector["reason"]) if vector["reason"] else nullcontext():
        require_covered(require_watchable(vector["query"]), sites)


@pytest.mark.parametrize("vector", VECTORS["wordings"], ids=lambda vector: vector["line"])
def test_an_edit_is_worded_and_linked(vector):
    edit, url = Edit(**vector["edit"]), "https://a.example/b"

    assert (edit_line(edit), section_link(url, edit)) == (vector["line"], url + vector["fragment"])


def test_a_search_says_that_an_operator_is_for_watches(served):
    with Client(served.url) as client, pytest.raises(InputError, match="only in a watch"):
        client.search("fines with:minor")


def test_a_match_at_the_end_of_a_long_document_is_quoted(served):
    served.publish(["Nothing here."] * 20_000 + ["word " * 5000 + "otters" + " word" * 5000])

    (alert,), _ = alerts(served, otters=0)

    (line,) = alert.lines
    assert "word otters word" in line.text and len(line.text) < 400


def test_each_watch_goes_on_from_its_own_cursor_and_older_files_stay_put(served, site):
    for text in ("otters", "otters and seals", "otters and seals"):
        served.publish([text])

    found, reached = alerts(served, otters=1, seals=2)

    assert [(a.id, a.watches) for a in found] == [(2, ["otters"]), (3, ["otters", "seals"])]
    assert reached == {"otters": Progress(3), "seals": Progress(3)}
    assert served.path(0) not in site.requested_paths


def test_a_file_that_was_just_replaced_is_found_under_its_new_name(served, site):
    served.publish(["otters"])
    with closing(Transport(served.url, None)) as transport:
        reader = LogReader(transport)
        site.serve(served.path(0), body=b'{"error": "Replaced."}', status=404)
        served.files.clear()
        served.publish(["otters"], ["more otters"])

        assert [each.id for each in find_alerts(reader, {"otters": Progress(0)})[0]] == [1, 2]


def test_a_file_that_stays_missing_is_given_up_on(served, site):
    served.publish(["otters"])
    site.serve(served.path(0), body=b'{"error": "Replaced."}', status=404)

    assert failures(served) == "Replaced."


def test_a_file_that_is_not_what_its_name_says_is_refused(served, site):
    served.publish(["otters"])
    site.serve(served.path(0), body=zlib.compress(b"{}", wbits=-15))

    assert "does not match its name" in failures(served)


def test_a_file_is_not_unpacked_past_the_limit(served):
    served.publish(["otters " * 10_000])

    assert "more than 10,000 bytes" in failures(served, max_part_bytes=10_000)


def test_after_a_renaming_every_file_is_asked_for_before_any_is_matched(served, site, monkeypatch):
    for text in ("otters", "seals", "terns"):
        served.publish([text])
    asked_by_then = []
    monkeypatch.setattr(
        WatchMatcher, "match", lambda *_: asked_by_then.append(list(site.requested_paths))
    )

    alerts(served, otters=0)

    assert asked_by_then == [["/api/v1/changes/log", *map(served.path, range(3))]] * 3


@pytest.mark.parametrize(
    ("place", "cursor"),
    [({}, 9), ({"log": "a"}, 9), ({"log": "a", "cursor": 4}, 4), ({"log": "b", "cursor": 4}, 0)],
)
def test_a_watch_starts_now_unless_it_has_a_place_or_comes_from_another_hub(place, cursor):
    watch = Watch(query="otters", **place)
    watch.follow(Log(format=1, name="a", latest=9, files=[], sites=[]))
    assert (watch.log, watch.cursor) == ("a", cursor)


def test_the_file_is_private_and_keeps_fields_that_it_does_not_know(tmp_path):
    content = {"format": 1, "watches": [{"query": "é", "read": [3]}], "theme": None}
    file = WatchFile(tmp_path / "watches.json")
    file.path.write_text(json.dumps(content), "utf-8-sig")

    file.write(file.read())

    assert json.loads(file.path.read_text()) == content
    assert file.path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [file.path]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 2, "watches": {"otters": 1}}', "newer format"),
        ('{"format": "2", "watches": []}', "newer format"),
        ('{"format": 0, "watches": []}', "format: It must be at least 1"),
        ('{"format": "one", "watches": []}', "format: .* integer"),
        ('{"format": 1, "watches": [{"query": "otters"', "not JSON"),
        ('{"format": 1, "watches": [{"query": "otters", "cursor": -1}]}', "watches.0.cursor"),
        ('{"name": "otters"}', "watches: Field required"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_without_quoting_it(tmp_path, content, cause):
    (path := tmp_path / "watches.json").write_text(content)

    with pytest.raises(InputError, match=cause) as refusal:
        WatchFile(path).read()

    assert "otters" not in str(refusal.value)


def test_a_file_is_held_by_one_run_at_a_time(tmp_path):
    first, second = WatchFile(tmp_path / "w.json"), WatchFile(tmp_path / "w.json")

    with first.locked(), pytest.raises(UnavailableError, match="Another"), second.locked(0):
        pass


def test_each_hub_has_one_file_outside_its_data_folder(tmp_path):
    def path(**options):
        return WatchFile.of_hub(load_settings(**options)).path

    assert path(url="https://Hub.example/") == path(url="https://hub.example")
    assert len({path(data=tmp_path), path(data=tmp_path / "b"), path(url="http://a.example")}) == 3
    assert not path(data=tmp_path).is_relative_to(tmp_path)
