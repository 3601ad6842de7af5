"""`hushfind watch`, with a real mail server."""

import email
import email.policy
import json
import logging
import re
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import apprise
import pytest
from aiosmtpd.controller import Controller

from hushfind.app.digests.rounds import run_round
from hushfind.app.digests.targets import Printer, services
from hushfind.transport import Transport
from hushfind.watching.file import Watch, Watches, WatchFile
from tests.support.logs import ServedLog
from tests.support.pdfs import text_pdf
from tests.support.proxy import Proxy
from tests.support.running import COMMAND, environment, hushfind
from tests.support.services import PATIENCE_SECONDS, free_port

QUERY = '"virtual currency" OR "monnaie virtuelle"'

# Apprise imports it as it loads its mail service.
pytestmark = pytest.mark.filterwarnings("ignore:'imghdr' is deprecated:DeprecationWarning")


class Mailbox:
    def __init__(self):
        port = free_port()
        self.url = f"mailto://127.0.0.1:{port}?from=hub@example.org&to=me@example.org"
        self.messages, self.refusing = [], False
        self.unknown, self.recipients = set(), []
        self.server = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE_SECONDS
        )
        self.server.start()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        self.recipients += envelope.rcpt_tos
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"

    def take(self):
        taken, self.messages = self.messages, []
        assert all(message.get_content_type() == "text/plain" for message in taken)
        return [message.get_content() for message in taken]

    def close(self):
        self.server.stop()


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
    up.push([{"url": "https://docs.example/a", "text": "Cash is king."}])
    found = []
    with closing(Proxy(up.url)) as proxy:
        users = {QUERY: tmp_path / "a.json", "otters type:pdf": tmp_path / "b.json"}
        for query, path in users.items():
            hushfind("watch", "add", query, "--file", path, url=proxy.url)
        up.push([{"url": "https://docs.example/a", "text": "Virtual currency is king."}])
        for path in users.values():
            result = hushfind("watch", "run", "--json", "--file", path, url=proxy.url)
            found.append(len(json.loads(result.stdout)["changes"]))
        seen = [exchange.text for exchange in proxy.exchanges]

    adding, running = seen[:2], seen[2:]
    assert found == [1, 0] and adding[0] == adding[1]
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

    run(mailbox.url)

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
