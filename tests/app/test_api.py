import subprocess
import sys

import httpx2
import pytest

from hushfind.analysis.terms import hex_hash
from hushfind.errors import InputError, NotFoundError
from tests.support.running import Running


def test_programs_push_list_read_and_delete_documents(up):
    documents = [{"url": f"https://docs.example/{n}", "text": f"otter {n}"} for n in range(1100)]
    assert up.client.push(documents).new == 1100
    again = up.client.push([documents[0], documents[1] | {"title": "New"}])
    assert (again.changed, again.unchanged) == (1, 1)

    assert [entry.url for entry in up.client.documents()] == [each["url"] for each in documents]
    assert up.client.document("https://docs.example/1").document.title == "New"
    up.client.delete("https://docs.example/1")
    with pytest.raises(NotFoundError):
        up.client.document("https://docs.example/1")
    with pytest.raises(InputError, match="url: "):
        up.client.push([{"url": "javascript:alert(1)", "text": ""}])


def test_the_least_request_is_a_list_of_term_hashes(up):
    up.push([{"url": "https://docs.example/a", "text": "virtual currency"}])
    answer = httpx2.post(f"{up.url}/api/v1/search", json={"terms": [hex_hash("currency")]})
    assert [hit["url"] for hit in answer.json()["hits"]] == ["https://docs.example/a"]


def test_a_body_past_the_limit_is_refused_with_or_without_a_length(up):
    for content in (b" " * 1_000_001, iter([b" " * 250_001] * 4)):
        assert httpx2.post(f"{up.url}/api/v1/search", content=content).status_code == 413


@pytest.mark.parametrize("role", ["public", "worker", "admin"])
def test_schemathesis_finds_no_fault(tmp_path, role):
    # No worker runs, and adding a site is left out, as it would look up the names that it is sent.
    with Running(tmp_path / "data", command="hub") as hub:
        hub.push([{"url": "https://docs.example/a", "text": "otters"}])
        token = hub.token("worker" if role == "worker" else "admin")
        tags = {"public": "anyone|public|history"}.get(role, role)
        options = [
            *("--include-tag-regex", tags, "--exclude-operation-id", "add_site"),
            *("--header", f"Authorization: Bearer {token}", "--phases", "coverage,fuzzing"),
            *("--max-examples", "15", "--seed", "1", "--generation-database", "none"),
            # A schema cannot say that a URL parses, or that a file is zstd.
            *("--exclude-checks", "positive_data_acceptance"),
            *("--suppress-health-check", "all"),
        ]
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{hub.url}/api/v1/openapi.json",
        ]
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 0" not in run.stdout
