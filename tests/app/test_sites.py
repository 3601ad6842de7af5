"""Site options, lists of sites, `why` and `report`, from the command line."""

import json
import ssl

import pytest
import trustme

from hushfind.app import reports
from hushfind.app.site_list import read_site_list
from hushfind.errors import InputError
from tests.support.pdfs import text_pdf
from tests.support.running import Running

A, B = "https://a.example/x,y/", "b.example"
PLAIN = [(A, None, None), (B, None, None)]
NAMED = [(A, "Café, Inc", 2.5), (B, None, None)]


def read(tmp_path, content, encoding="utf-8"):
    (file := tmp_path / "sites.csv").write_bytes(content.encode(encoding))
    listed = read_site_list(file)
    sites = [(site.source, site.label, site.delay_seconds) for _, site in listed.sites]
    return sites, [line for line, _ in listed.faults]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{A}\n{B}", PLAIN),
        (f"# Mine\r\n\r\n {A} # rules\r\n{B}\r\nhttps://B.example/\r\n", PLAIN),
        (f"Regulators\n- Board ({A})\n- {B}\n", PLAIN),
        (f'URL\n"{A}"\n{B}\n', PLAIN),
        (f"{A}, https://{B}\n", [PLAIN[0], (f"https://{B}", None, None)]),
        (f"{A}\n", PLAIN[:1]),
        (f"Board\t{A}\nOffice\t{B}\n", PLAIN),
        (f'url,label,delay\n"{A}","Café, Inc",2.5\n{B}\n', NAMED),
        (f"Our sites;;\n;;\nName;Delay (s);Adresse\nCafé, Inc;2,5;{A}\n;;\n;;{B}\n", NAMED),
        (f'#,Site,URL,Delay,Note\n1,"Café, Inc","{A}",2.5 s,"a\nb"\n2,,{B},,c.example\n', NAMED),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_however_it_was_saved(tmp_path, content, expected, encoding):
    assert read(tmp_path, content, encoding) == (expected, [])


def test_each_bad_line_is_named_and_spoils_no_other(tmp_path):
    rows = ["url,name,delay", "htp:/a,A,1", "c.example,C,soon", 'd.example,"D,1', ",E,", f"{B},,"]
    assert read(tmp_path, "\n".join(rows)) == ([("d.example", "D", 1), PLAIN[1]], [2, 3, 5])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rules.pdf", text_pdf([A])),
        ("notes.txt", b"Otters eat urchins.\n" * 9 + b"See b.example for more.\n"),
        ("empty.txt", b""),
    ],
)
def test_a_document_is_not_taken_for_a_list(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="Name the folder"):
        read_site_list(tmp_path / name)


def test_a_list_adds_its_good_lines_and_fails_for_the_bad(up, site, tmp_path):
    rows = [f"Pond {n};{site.url(f'/{n}/')}" for n in range(50)]
    (file := tmp_path / "sites.csv").write_text("\n".join(["Name;URL", "Lost;none", *rows]))
    added = up.run("site", "add", file, "--paused", "--max-depth", 2)

    assert (added.returncode, added.stdout.count(f"under {site.origin}")) == (1, 50)
    assert "sites.csv, line 2: 'none'" in added.stderr
    assert [(s.label, s.max_depth) for s in up.client.sites()] == [
        (f"Pond {n}", 2) for n in range(50)
    ]


def test_up_takes_a_list(site, tmp_path):
    rows = ["url,delay", site.url("/a/"), site.url("/c/") + ",soon", site.url("/b/")]
    (file := tmp_path / "sites.csv").write_text("\n".join(rows))
    with Running(tmp_path / "data", file) as running:
        assert len(running.client.sites()) == 2 and "line 3" in running.output


def test_patterns_add_up_until_they_are_cleared(up, site):
    up.run("site", "add", site.url(), "--paused", "--exclude", "/a/", "--include", "/x/")
    options = ["--exclude", "/b/", "--clear", "include", "--min-recrawl", "90m"]
    up.run("site", "set", site.url(), *options, "--max-recrawl", "2d")

    (changed,) = up.client.sites()
    assert (changed.exclude, changed.include) == (["/a/", "/b/"], [])
    assert (changed.min_recrawl_hours, changed.max_recrawl_hours) == (1.5, 48)
    assert "max-recrawl 2d" in " ".join(up.run("site", "show", changed.id).stdout.split())


def test_a_certificate_in_der_opens_a_site(up, make_site, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (site := make_site(tls=context)).serve("/", "<p>Otters eat urchins.")
    der = ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode())
    (file := tmp_path / "ca.cer").write_bytes(der)

    up.run("site", "add", site.url(), "--ca-certificate", file)
    up.client.wait()
    assert up.found("urchins") == [site.url()]


def test_report_why_and_status_say_what_is_missing(up, site):
    site.serve("/", '<p>Otters <a href="/gone">gone</a> <a href="/near">near</a>')
    site.serve("/near", '<p>Beavers <a href="/far">far</a>')
    up.crawl(site.url(), max_depth=1, label="[red]Pond")

    report = up.run("report").stdout
    assert f"{site.url('/gone')} (http-404)\n    on {site.url()}\n" in report
    assert "[red]Pond" in report and "Raise --max-depth" in report
    (as_json,) = json.loads(up.run("report", "[red]Pond", "--json").stdout)["reports"]
    assert as_json["broken_links"][0]["pages"] == [site.url()]
    assert "Raise --max-depth" in up.run("why", site.url("/far")).stdout
    assert "Raise --max-depth" in up.run("status").stdout


def test_why_knows_a_folders_file_by_its_path(up, tmp_path):
    (file := tmp_path / "otter notes.txt").write_text("otter burrow")
    up.crawl(str(tmp_path))
    assert json.loads(up.run("why", file, "--json").stdout)["indexed"]


def test_a_hint_is_the_same_one_as_its_count_grows():
    hint = "Pond: {} capped, such as https://a.example/{}: Raise {}."
    first = reports.gist(hint.format(9, "a", "--max-depth"))
    assert first == reports.gist(hint.format("1,200", "b", "--max-depth"))
    assert first != reports.gist(hint.format(9, "a", "--max-pages"))
