"""`hushfind watch run` while files of the log are damaged or rewritten."""

import pytest

from tests.app.digests.test_watch import addresses, file, mailbox, numbered, pytestmark, run, served

__all__ = ["file", "mailbox", "pytestmark", "run", "served"]


@pytest.mark.parametrize("status", [200, 404, 500, 503])
def test_a_file_that_cannot_be_had_is_named_once_and_read_later(served, run, file, status):
    for _ in range(3):
        served.publish(["otters"])
    served.site.serve(served.path(1), body=b'{"error": "Damaged."}', status=status)

    first = run()
    assert addresses(first) == numbered(1, 3) and served.files[1]["name"] in first
    assert run() == ""
    served.publish(["otters"])
    assert addresses(run()) == numbered(4)
    served.rewrite(1, excerpt="Rebuilt")

    last = run()
    assert addresses(last) == numbered(2) and "whole again" in last
    assert run() == ""
    place = file.read().watches[0].model_dump(exclude={"matches"})
    assert place == {"query": "otters", "log": "served", "cursor": 4}


def test_a_run_of_files_that_are_being_rebuilt_does_not_hide_the_next(served, run):
    for index in range(5):
        served.publish(["otters"])
        if index < 4:
            served.site.serve(served.path(index), body=b'{"error": "Not yet."}', status=503)

    assert addresses(run()) == numbered(5)


def test_a_target_that_is_ahead_of_another_gets_nothing_twice_around_a_gap(served, run, mailbox):
    for _ in range(3):
        served.publish(["otters"])
    served.site.serve(served.path(1), body=b"damaged")
    unusable = mailbox.url.replace("me@", "refused@")

    async def refuse(server, session, envelope):
        if "refused@example.org" in envelope.rcpt_tos:
            return "451 Try again later"
        return await accept(server, session, envelope)

    accept, mailbox.handle_DATA = mailbox.handle_DATA, refuse
    run(mailbox.url, unusable)
    run(mailbox.url, unusable)
    served.rewrite(1, excerpt="Rebuilt")
    run(mailbox.url, unusable)

    assert list(map(addresses, mailbox.take())) == [numbered(1, 3), numbered(2)]


def test_a_withdrawal_is_told_as_one_and_its_rewritten_files_repeat_nothing(served, run, file):
    content = file.read()
    content.watches[0].query = "site:board.example"
    file.write(content)
    served.publish(["otters"])
    run()
    textless = {"title": "", "hunks": [], "withdrawn": True}
    served.rewrite(0, **textless)
    served.publish([])
    served.rewrite(1, **textless, kind="removed")

    digest = run()

    assert addresses(digest) == numbered(2) and "Withdrawn: " in digest
    assert served.path(0) not in served.site.requested_paths
