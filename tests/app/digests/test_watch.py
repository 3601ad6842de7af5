"""`hushfind watch`, with a real mail server."""

import json
import logging
import re
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import apprise
import pytest

from hushfind.app.digests.rounds import run_round
from hushfind.app.digests.targets import Printer, services
from hushfind.transport import Transport
from hushfind.watching.file import Watch, Watches, WatchFile
from tests.support.logs import ServedLog
from tests.support.mail import Mailbox
from tests.support.pdfs import text_pdf
from tests.support.proxy import Proxy
from tests.support.running import COMMAND, environment, hushfind

QUERY = '"virtual currency" OR "monnaie virtuelle"'

# Apprise imports it as it loads its mail service.
pytestmark = pytest.mark.filterwarnings("ignore:'imghdr' is deprecated:DeprecationWarning")

OUTAGE = {"health": "unreachable", "since": "2025-03-10T12:00:00Z", "until": "2025-04-10T12:00:00Z"}


@pytest.fixture
def mailbox():
    with closing(Mailbox()) as box:
        yield box


@pytest.fixture(autouse=True)
def own_config(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def served(site):
    return ServedLog(site)


@pytest.fixture
def file(tmp_path):
    file = WatchFile(tmp_path / "watches.json")
    file.write(Watches(watches=[Watch(query=query, cursor=0) for query in ("otters", "seals")]))
    return file


@pytest.fixture
def run(served, file, capsys):
    """Run a round in this process, and return what it printed."""

    def run(*urls):
        targets = services(list(urls), file) or [Printer(as_json=False)]
        outcome = run_round(file, lambda: Transport(served.url, None), targets, timedelta(days=3))
        return capsys.readouterr().out + "".join(map(str, outcome.failures))

    return run


def addresses(text):
    return sorted(re.findall(r"https?://\S+", text))


def numbered(*numbers):
    return sorted(f"https://board.example/{number}.html" for number in numbers)


def page(title, text):
    return f'<html lang="en"><title>{title}</title><main><p>{text}</p></main></html>'


def test_an_edited_page_and_a_new_french_pdf_are_mailed_and_nothing_else(up, site, mailbox):
    links = "".join(f'<a href="/{name}">{name}</a> ' for name in ("rules", "fees", "old"))
    site.serve("/", page("Board", links))
    site.serve("/rules", page("Rules", "Dealers in cash must register with the board."))
    site.serve("/fees", page("Fees", "The yearly fee for each dealer is 100 dollars."))
    site.serve("/old", page("Old", "Virtual currency has been studied for years."))
    crawled = up.crawl(site.url())
    assert up.run("watch", "add", QUERY).returncode == 0

    site.serve("/", page("Board", links + '<a href="/avis.pdf">avis</a>'))
    site.serve("/rules", page("Rules", "Dealers in virtual currency must register with the board."))
    site.serve("/fees", page("Fees", "The yearly fee for each dealer is 200 dollars."))
    pdf = text_pdf(["La monnaie virtuelle est désormais réglementée au Québec."], "Avis")
    site.serve("/avis.pdf", body=pdf, headers={"Content-Type": "application/pdf"})
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    results = [up.run("watch", "run", "--notify", mailbox.url) for _ in range(2)]

    assert [(r.returncode, r.stdout, r.stderr) for r in results] == [(0, "", "")] * 2
    (body,) = mailbox.take()
    assert addresses(body) == [site.url("/avis.pdf"), site.url("/rules")]
    assert "Changed: Rules" in body and "+ Dealers in virtual currency must" in body
    assert "New: Avis" in body and "+ La monnaie virtuelle est désormais" in body


def test_different_watches_make_the_same_requests(up, tmp_path):
    for text in ("Gold is king.", "Cash is king."):
        up.push([{"url": "https://docs.example/a", "text": text}])
    found = []
    with closing(Proxy(up.url)) as proxy:
        users = {QUERY: tmp_path / "a.json", "king section:2 with:minor": tmp_path / "b.json"}
        for query, path in users.items():
            hushfind("watch", "add", query, "--file", path, url=proxy.url)
        added = len(proxy.exchanges)
        up.push([{"url": "https://docs.example/a", "text": "Virtual currency is king."}])
        for path in users.values():
            result = hushfind("watch", "run", "--json", "--file", path, url=proxy.url)
            found.append(len(json.loads(result.stdout)["changes"]))
        seen = [exchange.text for exchange in proxy.exchanges]

    adding, running = seen[:added], seen[added:]
    assert found == [1, 0] and added > 2 and adding[: added // 2] == adding[added // 2 :]
    assert running[: len(running) // 2] == running[len(running) // 2 :]


def test_a_change_that_two_watches_match_is_printed_once(served, run):
    served.publish(["Otters chase seals."], ["Nothing."])

    assert addresses(run()) == numbered(1)
    assert run() == ""


def test_a_failed_delivery_is_tried_again_and_the_others_are_not(served, run, file, mailbox):
    with closing(Mailbox()) as flaky:
        flaky.refusing = True
        served.publish(["otters"])
        assert "Could not deliver to notify URL 1" in run(flaky.url, mailbox.url)
        assert [watch.cursor for watch in file.read().watches] == [0, 0]

        flaky.refusing = False
        served.publish(["seals"])
        assert run(f"{flaky.url}, {mailbox.url}") == run(flaky.url, mailbox.url) == ""

        assert list(map(addresses, flaky.take())) == [numbered(1, 2)]
        assert list(map(addresses, mailbox.take())) == [numbered(1), numbered(2)]


@pytest.mark.parametrize("others", [",{},{}", "&cc={}&bcc={}", "&bcc={}&cc={}"])
def test_each_recipient_gets_a_digest_once_though_one_is_refused(served, run, mailbox, others):
    url = mailbox.url + others.format("lost@example.org", "you@example.org")
    mailbox.unknown = {"lost@example.org"}
    served.publish(["otters"])
    failures = [run(url), run(url)]
    assert sorted(mailbox.recipients) == ["me@example.org", "you@example.org"]
    assert all("lost@example.org" in failure for failure in failures)

    mailbox.unknown = set()
    assert run(url) == run(url) == ""
    assert mailbox.recipients[2:] == ["lost@example.org"]


def test_taking_a_refused_recipient_out_repeats_nothing(served, run, mailbox):
    mailbox.unknown = {"lost@example.org"}
    served.publish(["otters"])
    run(f"{mailbox.url},lost@example.org")

    assert run(mailbox.url) == "" and mailbox.recipients == ["me@example.org"]


def test_each_chat_gets_each_part_of_a_digest_once(served, run, make_site, monkeypatch):
    chat, got, room = make_site(), {"first": [], "second": []}, {"first": 99, "second": 1}

    def post(request):
        message = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        if len(got[message["topic"]]) >= room[message["topic"]]:
            return request.answer(status=500)
        got[message["topic"]].append(message["message"])
        return request.answer(b"{}")

    chat.server.RequestHandlerClass.do_POST = post
    url = chat.url("/first/second?mode=private").replace("http", "ntfy")
    service = type(apprise.Apprise.instantiate(url))
    monkeypatch.setattr(service, "body_maxlen", 160)  # As short as a text message.
    monkeypatch.setattr(service, "request_rate_per_sec", 0)
    served.publish(*[["otters"]] * 4)
    assert "Could not deliver" in run(url)

    room["second"] = 99
    served.publish(["seals"])
    assert run(url) == run(url) == ""
    assert [addresses("\n".join(each)) for each in got.values()] == [numbered(1, 2, 3, 4, 5)] * 2


def fines(**fields):
    """Return the fields of a change to an act, with one hunk in section 9.6 and one in 77.4."""

    def hunk(label, heading, line, old, new):
        place = {"section": label, "label": label, "headings": [heading], "anchor": f"s-{label}"}
        lines = {"removed": [line.format(old)], "added": [line.format(new)]}
        return place | lines | {"edits": [place | {"old": old, "new": new}]}

    hunks = [
        hunk("9.6", "Records", "Keep records of seals for {} years.", "five", "seven"),
        hunk("77.4", "Fines", "Whoever traps otters is liable to {}.", "$25,000", "$250,000"),
    ]
    change = {"kind": "changed", "title": "Wildlife Act", "sections": ["9.6", "77.4"]}
    return change | {"previous_seen": "2025-02-25T10:00:00Z", "hunks": hunks} | fields


def test_a_mail_says_what_changed_in_the_watched_section_and_when(served, run, file, mailbox):
    file.write(Watches(watches=[Watch(query="site:board.example/1.html section:77.4", cursor=0)]))
    served.publish([""])
    served.rewrite(0, **fines())

    run(mailbox.url)

    (message,) = mailbox.messages
    assert message.get_content_type() == "multipart/alternative"
    text, html = (message.get_body([kind]).get_content() for kind in ("plain", "html"))
    for body in (text, html):
        assert "Changed: Wildlife Act" in body and "Section 77.4, Fines: $25,000 → $250,000" in body
        assert re.search(r"Between 2\d Feb 2025, .* and \d Mar 2025", body)
        assert "https://board.example/1.html#s-77.4" in body
        assert "seven" not in body and "section:" not in body
    assert 'href="https://board.example/1.html#s-77.4"' in html


def test_a_group_is_one_item_that_lists_its_pages(served, run, mailbox):
    served.publish([""], [""], [""])
    served.rewrite(0, **fines(group=1, sitewide=True))

    run(mailbox.url)

    (body,) = mailbox.take()
    assert "Hushfind: 3 changed" in body and body.count("$25,000 → $250,000") == 1
    assert addresses(body) == [f"{url}#s-9.6" for url in numbered(1, 2, 3)]


def test_a_huge_group_leaves_room_for_the_other_changes(served, run, mailbox):
    served.publish(*[[""]] * 1000)
    served.rewrite(0, **fines(group=1))
    served.publish(["otters"])

    run(mailbox.url)

    (body,) = mailbox.take()
    assert "The same edit on 1,000 pages" in body and "/1001.html" in body
    assert len(addresses(Path(body.split()[-1]).read_text())) == 1001


def test_crawled_markup_is_text_in_the_html_part(served, run, mailbox):
    markup = '"><img src=x>'
    served.publish([""])
    hunk = {"added": [f"otters {markup}"], "headings": [markup], "anchor": markup}
    served.rewrite(0, title=markup, url="javascript:alert(1)", sections=[markup], hunks=[hunk])
    served.report(label=markup, paused=True)

    run(mailbox.url)

    (html,) = mailbox.take("html")
    assert html.count("&lt;img src=x&gt;") == 5 and "<img" not in html and "href" not in html


def test_a_folders_file_is_linked_at_the_hub(served, run):
    served.publish(["otters"])
    served.rewrite(0, url="folder://1/papers/a.txt")

    assert addresses(run()) == [f"{served.url}/api/v1/file?url=folder%3A%2F%2F1%2Fpapers%2Fa.txt"]


def test_an_outage_between_two_digests_and_what_is_held_back_are_named_once(served, run):
    run()
    doubt = {"url": "https://board.example/a", "since": OUTAGE["until"], "reason": "It is empty."}
    served.report(outages=[OUTAGE], doubts=[doubt], doubted=4)

    printed = run()

    assert re.search(r"Board was unreachable from 1\d Mar 2025.* to 1\d Apr 2025", printed)
    assert "https://board.example/a (It is empty)" in printed and "4 pages" in printed
    assert run() == ""


def test_what_a_restored_hub_finds_again_is_not_sent_again(served, run, mailbox):
    with closing(Mailbox()) as flaky:
        flaky.refusing = True
        served.publish(["otters"])
        served.rewrite(0, key="a")
        run(mailbox.url, flaky.url)
        served.publish(["otters"])
        served.rewrite(1, key="a")
        served.rewrite(0, key=None, hunks=[])  # The backup does not have it.
        flaky.refusing = False
        run(mailbox.url, flaky.url)

        assert list(map(addresses, mailbox.take())) == [numbered(1)]
        assert list(map(addresses, flaky.take())) == [numbered(2)]


def test_a_new_watch_shows_its_past_and_never_sends_it(served, file, run):
    file.write(Watches(watches=[]))
    served.publish([""])
    served.rewrite(0, **fines(key="a"))
    served.report(places=["https://board.example/"], outages=[OUTAGE])

    def add(*query):
        return hushfind("watch", "add", *query, "--file", file.path, url=served.url)

    added, refused = add("site:board.example", "section:s. 77.4"), add("site:bord.example/1.html")
    served.publish([""])
    served.rewrite(1, **fines(key="a"))  # A restored hub finds it again.
    served.report(outages=[OUTAGE])

    assert 'Watching: site:board.example section:"s. 77.4"' in added.stdout
    assert "caught 1 change" in added.stdout and "$25,000 → $250,000" in added.stdout
    assert refused.returncode == 1 and "No site of this hub covers" in refused.stderr
    assert len(file.read().watches) == 1 and run() == ""


def test_the_file_keeps_matches_and_its_unread_ones_are_sent_once(served, file, run):
    served.publish(["otters and seals"], ["more otters"])
    run()
    content = json.loads(file.path.read_text())
    assert [[m["unread"] for m in each["matches"]] for each in content["watches"]] == [[0, 0], [0]]
    for each in content["watches"]:
        each["matches"][0]["unread"] = 1  # As in an export from the page.
    file.path.write_text(json.dumps(content | {"format": "1"}))

    assert addresses(run()) == numbered(1)
    assert run() == "" and [len(each.matches) for each in file.read().watches] == [2, 1]


def test_a_removed_site_is_named_once(served, run):
    run()
    served.report(id=2, label="Office")

    assert "Board was removed" in run()
    assert run() == ""


def test_changes_that_were_deleted_unread_are_named_once(served, run):
    served.publish(["otters"])
    served.publish(["Nothing."])
    del served.files[0]
    served.report()

    assert "deleted some changes" in run()
    assert run() == ""


def test_weeks_of_changes_make_one_mail_and_none_is_lost(served, run, mailbox):
    for _ in range(30):
        served.publish(*[["Otters. " * 100] * 10] * 40)

    run(mailbox.url)

    (body,) = mailbox.take()
    whole = Path(body.split()[-1])
    assert len(body) < 32_768 and len(addresses(body)) > 100
    assert addresses(whole.read_text()) == numbered(*range(1, 1201))


@pytest.mark.parametrize(
    ("state", "notice"),
    [
        ({"health": "unreachable"}, "Board is unreachable"),
        ({"checked": "2020-01-02T12:00:00Z"}, "Board has not been checked for too long"),
        ({"paused": True}, "Board is paused"),
    ],
)
def test_a_silent_site_is_named_once_and_again_when_it_is_back(served, run, state, notice):
    served.report(**state)
    assert notice in run()
    assert run() == ""
    served.report()
    assert "Board is being checked again" in run()
    assert run() == ""


def test_a_hub_that_is_down_is_named_once_and_then_caught_up_with(served, site, run):
    served.report(paused=True)
    run()
    site.serve("/api/v1/changes/log", status=502)
    assert "Watches are not being checked" in run()
    assert run() == ""

    served.publish(["otters"])
    served.report(paused=True)
    printed = run()
    assert "answers again" in printed and "paused" not in printed
    assert addresses(printed) == numbered(1)


def test_crawled_text_stays_text_and_out_of_the_log(served, run, mailbox, caplog):
    caplog.set_level(logging.DEBUG)
    served.publish(["otters \x1b[2J<b>@everyone</b> [a](b)"], title="A\r\nBcc: x@example.org")

    run(f"{mailbox.url}&format=text")  # As a chat gets it.

    (body,) = mailbox.take()
    assert "New: A Bcc: x@example.org" in body and "<b>" in body
    assert not re.search(r"\x1b|@everyone|\]\(", body)
    assert not [r for r in caplog.records if r.name != "mail.log" and "otters" in r.getMessage()]


def test_a_test_message_is_sent_and_credentials_are_never_printed(served, mailbox):
    signed_in = mailbox.url.replace("//", "//me:hunter2@")  # The server offers no sign-in.
    failed = hushfind("watch", "run", "--test", url=served.url, notify=f"{signed_in} {mailbox.url}")
    refused = hushfind("watch", "run", "--notify", "nonsense://me:hunter2@x", url=served.url)

    assert "This is a test" in mailbox.take()[0]
    for result in (failed, refused):
        assert result.returncode == 1 and result.stderr.count("\n") == 1
        assert "URL 1" in result.stderr and "hunter2" not in result.stdout + result.stderr


def test_watches_are_added_listed_and_removed_while_the_hub_is_stopped(tmp_path):
    def watch(*arguments):
        return hushfind("watch", *arguments, data=tmp_path / "data")

    assert "first run" in watch("add", "otters", "-seals").stderr
    watch("add", QUERY)
    assert "no word" in watch("add", "?!").stderr
    assert "otters -seals" in watch("remove", "1").stdout
    assert json.loads(watch("list", "--json").stdout) == {
        "format": 1,
        "watches": [{"query": QUERY}],
    }
    assert not (tmp_path / "data").exists()


def test_with_every_it_keeps_running(served, file):
    served.publish(["otters"])
    command = [*COMMAND, "watch", "run", "--every", "0.1s", "--json", "--file", file.path]
    with subprocess.Popen(command, env=environment(url=served.url), stdout=subprocess.PIPE) as run:
        try:
            first = run.stdout.readline()
            served.publish(["seals"])
            second = run.stdout.readline()
        finally:
            run.terminate()

    assert [[c["id"] for c in json.loads(line)["changes"]] for line in (first, second)] == [
        [1],
        [2],
    ]
