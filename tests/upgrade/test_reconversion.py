"""A worker gives structure to what the first release stored, and none of that is a change."""

from tests.support.running import Process, Running
from tests.upgrade.stored import Stored


def test_stored_documents_become_structured_with_no_version_and_no_change(tmp_path):
    stored = Stored("embedded")
    expected = stored.expected
    with Running(stored.data_folder(tmp_path), command="hub", requests_per_minute=0) as hub:
        client = hub.client
        for site in client.sites():
            if site.kind != "import":  # So that the worker asks for nothing but originals.
                client.change_site(site.id, paused=True)
        read = [url for url in expected["documents"] if not url.startswith("https://laws.")]
        assert client.status().outdated == len(read)
        hub.stop()
        client = hub.start().client
        assert client.status().outdated == len(read)

        with Process(tmp_path / "worker.log", "worker", data=hub.data):
            client.wait()

        assert client.status().outdated == 0
        assert [url for url in read if not client.document(url).document.structured] == []
        assert list(client.changes(after=expected["log"]["latest"], all=True)) == []
        for url, versions in expected["histories"].items():
            assert [v.id for v in client.history(url).versions] == [v["id"] for v in versions]
        for query, urls in expected["searches"].items():
            assert sorted(hub.found(query)) == urls
        assert client.check().faults == []


def test_importing_the_same_text_again_changes_nothing(tmp_path):
    stored = Stored("embedded")
    urls = [url for url in stored.expected["documents"] if url.startswith("https://laws.")]
    with Running(stored.data_folder(tmp_path), command="hub") as hub:
        client = hub.client
        same = [client.document(url).document.model_dump() | {"url": url} for url in urls]

        assert client.push(same).unchanged == len(urls) > 0

        client.flush()
        assert list(client.changes(after=stored.expected["log"]["latest"], all=True)) == []
        assert all(client.document(url).document.structured for url in urls)
        assert client.check().faults == []
