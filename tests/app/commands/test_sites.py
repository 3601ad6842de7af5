"""Site options, lists of sites, `why` and `report`, from the command line."""

import json
import ssl

import pytest
import trustme

from hushfind.app.inputs.site_list import read_site_list
from hushfind.app.terminal import reports
from hushfind.errors import InputError
from tests.support.pdfs import text_pdf
from tests.support.running import Command, Running, eventually, hushfind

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
    first = reports.problem_key(hint.format(9, "a", "--max-depth"))
    assert first == reports.problem_key(hint.format("1,200", "b", "--max-depth"))
    assert first != reports.problem_key(hint.format(9, "a", "--max-pages"))


def test_a_folder_obeys_its_patterns_and_a_change_says_what_it_removes(up, tmp_path):
    folder = tmp_path / "papers"
    for name in ("hr/pay.txt", "notes/a.txt", "notes/b.md", "open.txt"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"The otter in {name}")

    def found():
        up.client.wait()
        return {entry.url.partition("/papers/")[2] for entry in up.client.documents()}

    assert "except /hr/" in up.run("site", "add", folder, "--exclude", "/hr/").stdout
    assert found() == {"notes/a.txt", "notes/b.md", "open.txt"}
    narrowing = ("site", "set", folder, "--exclude", "papers/notes/")
    assert "would take 2 documents" in up.run(*narrowing, "--dry-run").stdout
    assert len(found()) == 3
    assert "takes 2 documents out of search" in up.run(*narrowing).stdout
    assert found() == {"open.txt"}
    assert "Withdrawn: " in up.run("why", folder / "notes/a.txt").stdout

    up.run("site", "set", folder, "--clear", "exclude", "--include", "*.md$")
    assert found() == {"notes/b.md"}
    refused = up.run("site", "set", folder, "--max-recrawl", "2d")
    assert refused.stderr.startswith("--max-recrawl: This is only for web sites")


def test_the_report_lists_every_url_when_asked(up, site):
    site.serve("/", "<p>Otters" + "".join(f'<a href="/news/{n}">{n}</a>' for n in range(1100)))
    up.crawl(site.url(), exclude=["/news/"])

    assert "and 1,097 more, which --all lists" in up.run("report").stdout
    assert up.run("report", "--all").stdout.count(site.url("/news/")) == 1100


def test_status_and_wait_say_that_no_worker_runs(tmp_path):
    with Running(tmp_path / "data", command="hub") as hub:
        hub.client.add_site(str(tmp_path))
        assert "No worker is running" in hub.run("status").stdout
        waiting = Command(tmp_path / "wait.log", "wait", data=hub.data)
        waiting.start()
        try:
            eventually(lambda: "No worker is running" in waiting.output)
        finally:
            waiting.kill()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("up", "--delay", 2), "--delay is for the web sites"),
        (("up", "--public"), "Leave one of them out"),
        (("search", "otter", "--mode", "hashed", "--rounds", 2), "only for blind search"),
        (("status", "--data", ".", "--url", "http://127.0.0.1:9"), "not both"),
        (("site", "add", "127.0.0.1:9", "--languages", "english"), "--languages: Write each"),
    ],
)
def test_an_option_that_cannot_work_is_refused(tmp_path, arguments, words):
    refused = hushfind(*arguments, data=tmp_path, port=0, reader_key="otters-eat-urchins")
    assert refused.returncode == 1 and words in refused.stderr
