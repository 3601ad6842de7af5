"""The browser reads vocabulary files as Python does."""

import json
import zlib
from os.path import commonprefix
from types import SimpleNamespace

import pytest

from hushfind.spelling.entries import DIGITS, MAX_ENTRY_LENGTH
from hushfind.spelling.vocabulary import Vocabulary

READ = """async (files) => {
  const { Vocabulary } = await import("./engine/spelling/vocabulary.js");
  const segments = files.map((bytes) => ({ vocabulary: { name: "words", bytes } }));
  const read = await Vocabulary.open(segments, async ({ bytes }) => Uint8Array.from(bytes));
  return [
    [...read.starting("")].map((key) => [key, read.written(key), read.level(key)]),
    read.ofLength(4).places.map((place) => read.keyAt(place)),
  ];
}"""


def deflated(**listing):
    return zlib.compress(json.dumps({"whole": True} | listing).encode(), wbits=-15)


def file_of(levels):
    entries = sorted(levels)
    pairs = zip(["", *entries], entries, strict=False)
    shared = [len(commonprefix(pair)) for pair in pairs]  # noqa: RUF071  These are not paths.
    return deflated(
        shared="".join(DIGITS[count] for count in shared),
        endings="".join(f"{entry[count:]}\n" for entry, count in zip(entries, shared, strict=True)),
        levels="".join(DIGITS[levels[entry]] for entry in entries),
    )


@pytest.mark.parametrize(
    "segments",
    [
        [
            {"cote": 2, "côte": 5, "côté": 5, "Coté d'Or": 1, "œuf": 3, "s 12": 4, "νόμο": 2},
            {"cote": 1, "oeuf": 9, "straße": 2, "unused": 0, "zone": 35},
        ],
        [{"ß" * MAX_ENTRY_LENGTH: 1, "æ" * MAX_ENTRY_LENGTH: 2}],  # Their keys are twice as long.
        [{}],
    ],
)
async def test_both_languages_hold_the_same_keys(blank_page, segments):
    files = [file_of(levels) for levels in segments]
    ours = Vocabulary([SimpleNamespace(vocabulary=file) for file in files], lambda file: file)

    keys, shelf = await blank_page.evaluate(READ, [list(file) for file in files])

    assert keys == [[key, ours.written(key), ours.levels[key]] for key in ours.starting("")]
    assert shelf == ours.of_length(4)


@pytest.mark.parametrize(
    "change",
    [
        {"endings": "tax\nes"},
        {"endings": "tax\nes\nmore\n"},
        {"endings": f"tax\n{'s' * MAX_ENTRY_LENGTH}\n"},
        {"shared": "04"},
        {"shared": "0"},
        {"levels": "1!"},
        {"levels": None},
        *({"pairs": pairs} for pairs in ([0], [0, 2], [-1, 0], [0, "1"], None)),
    ],
)
async def test_a_file_whose_parts_do_not_fit_is_refused_by_name(blank_page, change):
    file = deflated(**{"shared": "03", "endings": "tax\nes\n", "levels": "11"} | change)

    with pytest.raises(Exception, match="vocabulary words cannot be read"):
        await blank_page.evaluate(READ, [list(file)])
