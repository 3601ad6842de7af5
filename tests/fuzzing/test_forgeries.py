"""Snapshots that chance seldom builds: well formed, rightly named, and absurd."""

import pytest

from hushfind.errors import DamagedError
from tests.fuzzing.forgery import Forgery
from tests.fuzzing.snapshot import REQUESTS, search


def searched(changes, blind=False):
    return search(
        Forgery(lambda stage, own: changes.get(stage, lambda _: own)(own), blind), REQUESTS[0]
    )


def zeros(length, *titles):
    return lambda described: (
        described | {title: {"length": length, "planes": []} for title in titles}
    )


def test_an_unaltered_snapshot_gives_the_same_hits_whole_and_read_blindly():
    assert len(searched({}).hits) == 3
    assert searched({}) == searched({}, blind=True)


@pytest.mark.parametrize("length", [1_000_000, 0.0, "0"])
def test_a_tiny_file_cannot_claim_more_hashes_than_it_could_hold(length):
    with pytest.raises(DamagedError, match="cannot be read"):
        searched({"postings lengths": zeros(length, "key_steps", "counts")})


def test_a_list_cannot_be_longer_than_there_are_passages():
    one_list = {"key_steps": [1], "counts": [99], "gaps": [0] * 99, "values": [1] * 99}
    with pytest.raises(DamagedError, match="cannot be read"):
        searched({"postings numbers": lambda _: one_list})


def test_a_family_cannot_name_a_key_that_is_not_there():
    with pytest.raises(DamagedError, match="cannot be read"):
        searched({"postings numbers": lambda own: own | {"word_steps": [0], "stems": [9999]}})


def test_a_title_that_claims_no_length_is_still_ranked():
    assert len(searched({"catalogue numbers": lambda c: c | {"title_length": [0] * 4}}).hits) == 3


@pytest.mark.parametrize(("field", "value"), [(0, 7), (4, None), (6, [[9, ""]]), (7, ["one"])])
def test_a_card_of_the_wrong_shape_is_damaged(field, value):
    with pytest.raises(DamagedError, match="card is damaged"):
        searched({"cards": lambda cards: [[*c[:field], value, *c[field + 1 :]] for c in cards]})
