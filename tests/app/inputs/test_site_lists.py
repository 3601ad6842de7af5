"""An address with a space in its path is never cut there, which would widen the crawl."""

import pytest

from hushfind.app.inputs.site_list import read_site_list

OTHER = "https://b.example/"


def read(tmp_path, content):
    (file := tmp_path / "sites.txt").write_text(content, encoding="utf-8")
    listed = read_site_list(file)
    return [site.source for _, site in listed.sites], listed.faults


@pytest.mark.parametrize(
    "address",
    [
        "http://host/Shared Documents/",
        "a.example/sites/Legal Team/Shared Documents/Forms/AllItems.aspx?view=1",
        "http://host/Annual Report.pdf",
        "http://host/Reports (2020) - final/",
        "http://host/Rules, Orders/",
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "{}\n{other}",
        "- {} # ours\n- {other}",
        "Board ({}) and others\n{other}",
        "{} {other}",
        "Board\t{}\nOffice\t{other}",
        'url,label\n"{}",Our board\n{other},Office',
    ],
)
def test_the_whole_address_is_taken(tmp_path, address, layout):
    expected = [address.replace(" ", "%20"), OTHER]

    assert read(tmp_path, layout.format(address, other=OTHER)) == (expected, [])


@pytest.mark.parametrize("line", ["<http://host/My Files>", 'See "http://host/My Files" too'])
def test_brackets_or_quotes_say_where_it_ends(tmp_path, line):
    assert read(tmp_path, line) == (["http://host/My%20Files"], [])


@pytest.mark.parametrize("line", ["http://host/Shared Documents", "http://host/a\xa0b (old)"])
def test_where_its_end_is_not_clear_the_line_is_named(tmp_path, line):
    sites, [(number, fault)] = read(tmp_path, f"{OTHER}\n{line}")

    assert (sites, number) == ([OTHER], 2) and "%20" in fault


def test_a_note_after_a_whole_address_is_no_part_of_it(tmp_path):
    lines = "a.example/x/ Laws and/or rules\nb.example Board\nc.example/a.html Fees\n"
    lines += "d.example/x e.example"

    assert read(tmp_path, lines) == (
        ["a.example/x/", "b.example", "c.example/a.html", "d.example/x", "e.example"],
        [],
    )
