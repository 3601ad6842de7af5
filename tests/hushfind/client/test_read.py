"""`Client.read` and `Client.results`, with a proxy recording what they send."""

from contextlib import suppress

import pytest

from hushfind import Client
from hushfind.errors import InputError, NotFoundError
from hushfind.wire.results import Hit
from tests.support.harbour_act import ACT, FEES, LONG, NOTICES, TEXT, shapes


def test_a_hit_gives_its_whole_section_and_no_more(visitor):
    reading = visitor.read(visitor.search("dinghy").hits[0])

    assert reading.text.splitlines() == ["Fees", *FEES]
    assert (reading.label, reading.headings, reading.next) == ("2", ["Fees"], None)
    assert reading.citation.startswith(f"Harbour Act, section 2, {ACT}")


def test_a_long_section_is_read_both_ways_or_says_where_it_goes_on(visitor):
    (hit,) = visitor.search("number22").hits
    whole, part = visitor.read(hit), visitor.read(hit, most=1)

    assert whole.text.splitlines() == ["Duties", f"3 {LONG[0]}", *LONG[1:]]
    assert whole.last - whole.first >= 3 and (whole.previous, whole.next) == (None, None)
    assert LONG[21] in part.text and part.text in whole.text
    assert (part.previous, part.next) == (hit.map.shown - 1, hit.map.shown + 1)


def test_the_passages_add_up_to_the_document(visitor):
    readings = [visitor.read(ACT)]
    while readings[-1].next:
        readings.append(visitor.read(ACT, passage=readings[-1].next))

    assert "\n".join(each.text for each in readings) == TEXT


@pytest.mark.parametrize(
    ("typed", "label", "words"),
    [("4", "4", "lighthouse"), ("s. 2(2)", "2(2)", "dinghy"), ("Section 3(30)", "3(30)", "r30")],
)
def test_a_section_is_found_by_its_number_and_a_link(visitor, typed, label, words):
    reading = visitor.read(f"{ACT}#fees", typed)

    assert reading.label == label and words in reading.text and len(reading.text) < 500


def test_a_hit_that_was_found_elsewhere_can_be_read(hub, visitor):
    saved = hub.client.search("item7", "hashed").hits[0].model_dump_json()

    assert visitor.read(Hit.model_validate_json(saved)).text == "Tide table item7."


def test_a_hit_whose_place_now_holds_another_section_is_refused(visitor):
    (hit,) = visitor.search("dinghy").hits

    with pytest.raises(NotFoundError, match="has changed"):
        visitor.read(hit.model_copy(update={"line": 1}))


def test_every_read_looks_like_a_search_even_one_that_fails(visitor, proxy):
    (hit,) = visitor.search("number22").hits
    search = shapes(proxy.exchanges)
    good = [(hit,), (hit, "4"), (NOTICES[3]["url"],)]
    for given in [*good, (hit, "99"), (hit, None, 99), ("https://absent.example/",)]:
        proxy.exchanges.clear()
        with suppress(NotFoundError):
            assert visitor.read(*given) and given in good
        assert shapes(proxy.exchanges) == search


@pytest.mark.parametrize(
    "given", [{"section": " "}, {"passage": -1}, {"most": 0}, {"section": "1", "passage": 0}]
)
def test_what_cannot_be_meant_is_refused_unsent(visitor, proxy, given):
    with pytest.raises(InputError, match="Give"):
        visitor.read(ACT, **given)
    assert proxy.exchanges == []


def test_a_downloaded_collection_is_read_with_no_round(up):
    up.push([{"url": ACT, "text": TEXT}])
    sent = []
    with Client(up.url, on_request=lambda route, body: sent.append(route)) as client:
        assert "lighthouse" in client.read(ACT, "4").text
        assert [hit.url for hit in client.results("dinghy")] == [ACT]

    assert sent and all(route.startswith("GET snapshot") for route in sent)


@pytest.mark.parametrize("query", ["tide", '"tide table"', "absent"])
def test_all_results_come_in_order_over_several_steps(visitor, query):
    assert list(visitor.results(query, step=10)) == visitor.search(query, "hashed", 100).hits


def test_a_step_of_results_is_the_same_for_any_query(visitor, proxy):
    assert len(list(visitor.results("tide", 30))) == len(NOTICES)
    many, proxy.exchanges = shapes(proxy.exchanges), []

    assert list(visitor.results("absent", 30)) == [] and shapes(proxy.exchanges) == many
