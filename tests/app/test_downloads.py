"""Files that only their bytes and their headers tell apart, through a real worker."""

STATUTE = "<act><title>Otter Act</title>{}</act>".format(
    "".join(
        f"<section><num>{n}</num><heading>{heading}</heading><p>No {heading} is <i>free</i>.</p>"
        "</section>"
        for n, heading in enumerate(["Permit", "Burrow", "Appeal", "Hearing", "Feeding"], 1)
    )
)
FILES = {
    "notice": b"The beaver levy is due.",
    "statute": STATUTE.encode(),
    "letter": b"From: a@law.example\nContent-Transfer-Encoding: base64\n\nbXVza3JhdA==",
}


def test_files_without_a_type_are_found_on_a_site_and_in_a_folder(up, site, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
        site.serve(f"/{name}", body=content, headers={"Content-Type": "application/octet-stream"})
    site.serve("/", "".join(f'<a href="{name}">Download</a>' for name in FILES))

    for source in (site.url(), str(folder)):
        up.clear()
        up.crawl(source)
        for query, name in [('"beaver levy"', "notice"), ("muskrat type:eml", "letter")]:
            assert [url.rpartition("/")[2] for url in up.found(query)] == [name]
        assert up.client.search("Otter Act s. 5").hits[0].label == "5"


def test_a_downloads_name_outlasts_converting_it_again(up, site):
    named = {"Content-Disposition": "attachment; filename*=UTF-8''D%C3%A9lais.md"}
    headers = named | {"Content-Type": "application/octet-stream"}
    site.serve("/download", body=b"The *otter* levy.\n\n<p class=x>Due.</p>", headers=headers)
    site.serve("/", '<a href="download">Download</a>')
    added = up.crawl(site.url())

    up.client.change_site(added.id, ignore_selectors=[".x"])
    up.client.wait()

    stored = up.client.document(site.url("/download")).document
    assert (stored.title, stored.type, stored.ignored) == ("Délais.md", "md", [1])
