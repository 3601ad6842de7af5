"""Stamps and ignored lines are minor. Any other date is news."""

import pytest

from hushfind.hub.history.alignment.outline import IGNORED
from hushfind.hub.history.classification import STAMP, reason
from hushfind.hub.history.stamps import dates_of, evidence
from tests.support.hunks import document, hunks, table

CURRENT = "Act current to {} and last amended on {}."


def site(line, pages=8, others=8):
    texts = [f"Page\n{line}"] * pages + ["Another page"] * others
    return evidence([dates_of(document(text)) for text in texts])


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("<dl><dt>Date modified:</dt><dd>{}</dd></dl>", "2026-02-18", "2026-03-04"),
        ("Date modified:\n{}", "2026-02-18", "2026-03-04"),
        ("This page was last edited on {}.", "3 May 2026, at 10:15", "4 March 2027, at 08:01"),
        ("This page was last edited on {} (UTC).", "3 May 2026, at 10:15", "4 May 2026, at 08:01"),
        ("Last revised: {}", "March 3, 2024", "Jan. 2nd, 2027"),
        ("Last updated: {}", "December 2026", "January 2027"),
        ("Last updated {}", "Monday, 1 March 2027", "yesterday"),
        ("Mis à jour le {}", "1er décembre 2026", "2 janvier 2027"),
        ("Stand: {}", "01.12.2026", "2. März 2027"),
        ("Última actualización: {}", "3 de enero de 2027", "4 de marzo de 2027"),
        ("最終更新日：{}", "2026年12月1日", "2027年1月2日"),
        ("Updated {} ago", "5 hours", "2 days"),
        ("© {}", "2026", "2027"),
        ("Copyright © {} The Board. All rights reserved.", "2009-2026", "2009-2027"),
        ("Contact us | Last updated: {}", "1/2/2027", "3/2/2027"),
        ("Page generated on {}", "March 1, 2027 at 9:00 am EST", "March 5, 2027 at 4:10 pm EST"),
        ("It is now {} here", "2027-03-01T09:00:00Z", "2027-03-05T09:00:01Z"),
        ("Generated in {} seconds", "0.012", "0.5"),
    ],
)
def test_a_line_that_is_only_a_stamp_is_minor(line, old, new):
    assert reason(hunks(line.format(old), line.format(new))) == STAMP


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("The lift was last checked on {}", "3 March 2024", "3 March 2027"),
        ("The register was last updated on {}, and closes then", "3 March 2024", "3 March 2027"),
        ("Hearing\n{}", "5 March 2027", "6 March 2027"),
        ("Your details must be updated\n{}", "5 March 2027", "6 March 2027"),
        ("Deadline: {}", "2027-03-01 17:00:00", "2027-03-05 17:00:00"),
        ("Bids close today at {}.", "17:00", "12:00"),
        ("Last updated: {}", "2024-01-01, fee 5", "2024-01-02, fee 6"),
        ("Updated {}", "fees 2026", "fees 2027"),
        ("Updated {}", "5 rules 2026", "6 rules 2026"),
        ("Copyright Act {}", "1968", "1988"),
        ("Copyright expires in {}", "2030", "2050"),
        ("© 2027 The Board. Copies cost ${}", "5", "6"),
        (CURRENT.format("{}", "2019-06-01"), "2027-02-18", "2027-03-04"),
    ],
)
def test_any_other_date_is_news(line, old, new):
    found = hunks(line.format(old), line.format(new))
    assert found and reason(found) is None


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        (CURRENT.format("{}", "2019-06-01"), "2027-02-18", "2027-03-04"),
        ("Loi à jour {}; dernière modification 2019-06-01", "2027-02-18", "2027-03-04"),
        ("Stan prawny na {} r.", "18 lutego 2027", "4 marca 2027"),
        ("Ajantasainen {}", "18.2.2027", "4.3.2027"),
        ("{}現在", "2027年2月18日", "2027年3月4日"),
        ("Imesasishwa {}", "18 Februari 2027", "5 Machi 2027"),
        ("Geldend op\n{}", "18-02-2027", "04-03-2027"),
    ],
)
def test_a_date_that_many_pages_share_is_a_stamp_in_any_language(line, old, new):
    old, new = line.format(old), line.format(new)
    assert reason(hunks(old, new)) is None
    for shared in (old, new):
        assert reason(hunks(old, new, evidence=site(shared))) == STAMP


@pytest.mark.parametrize(("pages", "others", "why"), [(3, 1, STAMP), (3, 2, None), (2, 0, None)])
def test_three_pages_show_a_stamp_if_only_an_index_lacks_it(pages, others, why):
    old, new = (CURRENT.format(day, "2019-06-01") for day in ("2027-02-18", "2027-03-04"))
    assert reason(hunks(old, new, evidence=site(old, pages, others))) == why


def test_two_dates_in_a_line_are_judged_apart():
    shared = site(CURRENT.format("2027-02-18", "2011-01-01"))
    old = CURRENT.format("2027-02-18", "2019-06-01")
    assert reason(hunks(old, CURRENT.format("2027-03-04", "2019-06-01"), evidence=shared)) == STAMP
    assert reason(hunks(old, CURRENT.format("2027-03-04", "2027-03-01"), evidence=shared)) is None


@pytest.mark.parametrize(
    ("old", "new", "pages"),
    [("5 March 2027", "6 March 2027", 8), ("1 March 2027", "2 March 2027", 3)],
)
def test_a_date_in_the_future_or_on_few_pages_is_news(old, new, pages):
    old, new = f"Next hearing: {old}", f"Next hearing: {new}"
    assert reason(hunks(old, new, evidence=site(old, pages))) is None


def test_a_stamp_beside_an_edit_is_a_hunk_of_its_own():
    found = hunks("Fee: $30\nLast updated: 2027-01-01", "Fee: $75\nLast updated: 2027-03-01")
    assert [(h.minor, h.added) for h in found] == [
        (None, ["Fee: $75"]),
        (STAMP, ["Last updated: 2027-03-01"]),
    ]


def test_an_ignored_text_is_found_in_any_case_and_with_any_digits():
    rule = {"ignore": ["VIEWED 5 times"]}
    assert reason(hunks("Viewed 999 times", "Viewed 1,000 times", **rule)) == IGNORED
    assert reason(hunks("Viewed 9 times", "Closed", **rule)) is None
    assert reason(hunks("Viewed 9 times\nFee 1", "Viewed 10 times\nFee 2", **rule)) is None


def test_an_ignored_text_covers_the_cells_of_its_row():
    old, new = (table("Name,Count", f"Visitors,{count}") for count in (5, 6))
    assert reason(hunks(old, new, ignore=["visitors"])) == IGNORED
