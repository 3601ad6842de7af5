"""A file is found by its name as a person would type or paste it."""

from tests.support.shelf import SnapshotStore


def test_a_file_is_found_by_its_name_with_or_without_extension_and_folder(up, tmp_path):
    paths = ["forms/nebraska-1033.txt", "2024/7.txt", "forms/Résumé_v2 final.md", "old/notice.html"]
    for number, path in enumerate(paths):
        (file := tmp_path / "papers" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("<title>Otters</title>" * path.endswith("html") + "kelp " * (number + 1))
    up.crawl(str(tmp_path / "papers"))
    shelf = SnapshotStore(up)
    shelf.holds(**{"2023/iowa-12.xlsx?v=2": {"title": "Equipment", "text": "Trucks"}})
    shelf.holds(**{"news.html": {"title": "News", "text": "Storms"}})

    for path in [*paths, "2023/iowa-12.xlsx"]:
        name = path.partition("/")[2]
        for typed in (path, name, name.upper(), name.rpartition(".")[0], path.rpartition(".")[0]):
            for query in (typed, f'"{typed}"'):
                urls = [hit.url.partition("?")[0] for hit in shelf.search(query).hits]
                assert [url[-5:] for url in urls[:1]] == [path[-5:]], query
    assert shelf("html") == "notice.html"
