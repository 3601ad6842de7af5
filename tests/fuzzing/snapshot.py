"""Whatever a site serves as its snapshot, a search gives results or a `HushfindError`.

The input is a list of alterations, each to one stage of building the files, so that most of them
get past the checksums, the compression and the JSON.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from unittest import mock

from hushfind.blind import rounds
from hushfind.blind.searcher import BlindSearcher
from hushfind.errors import HushfindError
from hushfind.query.parser import parse
from hushfind.wire.results import SearchResult
from tests.fuzzing.forgery import COLUMN_FILES, Forgery, without_secrets
from tests.fuzzing.inputs import Choices, random_seeds

QUERIES = [
    "otters sea urchins kelp urhcins ke*",
    '"sea otters" OR "otters eat" OR 暗号',
    'otter -"eat urchins" -site:b.example/x after:2020',
    "site:a.example -type:pdf lang:en -category:notes",
]
REQUESTS = [parse(query) for query in QUERIES]
STAGES = [
    *(f"{name} {part}" for name in COLUMN_FILES for part in ("lengths", "header", "bytes")),
    *(f"{name} numbers" for name in (*COLUMN_FILES, "catalogue", "postings") * 2),
    *("vocabulary", "vocabulary bytes"),
    *("cards", "cards", "cards bytes", "hint bytes", "answer bytes", "manifest", "manifest bytes"),
]
ODD_VALUES = json.dumps(
    [
        *(None, True, -1, 1.5, 1e400, float("nan"), 10**30, "", "0", "\ud800", "\n", "folder://"),
        *("0" * 64, [], [[]], [0], [""], [[9, ""]], [[-9, "a"]], ["", ""], {}, {"a": 0}),
    ]
)
ALTERATION_BYTES = 16
MAX_BYTES = 2 + 8 * (1 + ALTERATION_BYTES)


def seeds():
    return random_seeds(2 * ALTERATION_BYTES)


def check(data):
    choices, plan = Choices(data), []
    form, request = choices.below(16), choices.pick(REQUESTS)
    while choices:
        plan.append((choices.pick(STAGES), choices.take(ALTERATION_BYTES)))

    def alter(stage, value):
        for own in (own for name, own in plan if name == stage):
            value = alteration(stage)(Choices(own), value)
        return value

    with suppress(*[HushfindError] if plan else []):
        result = search(Forgery(alter, blind=form % 8 == 1, twice=form >= 8), request)
        assert SearchResult.model_validate_json(result.model_dump_json(), strict=True) == result
        assert len({hit.url for hit in result.hits}) <= result.total and (plan or result.hits)
        for hit in result.hits:
            assert all(0 <= start <= end <= len(hit.snippet) for start, end in hit.marks)
            assert all(0 <= hit.map.shown < len(row) for row in hit.map.rows)


def search(site, request):
    with mock.patch.object(rounds, "TICK_SECONDS", 1e-6), without_secrets():
        return BlindSearcher(site, cache=Path(os.devnull), refresh_seconds=0).search(request)


def alteration(stage):
    kinds = {"bytes": Choices.splice, "numbers": alter_numbers, "lengths": alter_lengths}
    return alter_card if stage == "cards" else kinds.get(stage.split()[-1], alter_json)


def alter_numbers(choices, columns):
    """Set, repeat or drop a stretch of a column, or move an amount so that its sum still fits."""
    numbers = choices.pick(list(columns.values()))
    at, other = (choices.below(len(numbers) or 1) for _ in range(2))
    kind, number = choices.below(6), choices.number(56)
    if kind == 0:
        numbers[at:other] = numbers[at:other] * (number % 3)
    elif kind == 1:
        numbers[at:other] = [number] * len(numbers[at:other])
    elif kind == 2 and numbers:
        moved = min(number, numbers[at])
        numbers[at] -= moved
        numbers[other] += moved
    else:
        numbers[at : at + 1] = [number]
    return columns


def alter_lengths(choices, described):
    """Make some columns all zeros, which takes no bytes however long they claim to be."""
    length, chosen = choices.number(33), choices.below(1 << len(described))
    blank = {"length": length, "planes": []}
    return described | {title: dict(blank) for n, title in enumerate(described) if chosen >> n & 1}


def alter_card(choices, cards):
    at = choices.below(len(cards))
    cards[at] = alter_json(choices, cards[at])
    return cards


def alter_json(choices, node):
    """Replace or drop one value, at any depth."""
    if node and isinstance(node, list | dict) and (step := choices.below(16)) < 15:
        key = choices.pick(list(node) if isinstance(node, dict) else range(len(node)))
        if step == 14:
            del node[key]
        else:
            node[key] = alter_json(choices, node[key])
        return node
    return choices.pick(json.loads(ODD_VALUES)) if choices.below(4) else choices.number(34)
