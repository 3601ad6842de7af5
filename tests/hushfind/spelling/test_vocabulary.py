"""The vocabulary file, from cards to corrections, with no hub."""

import random
import string

import pytest

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.errors import DamagedError
from hushfind.hub.snapshot import vocabulary as building
from hushfind.index.cards import Card
from hushfind.query.parser import parse
from hushfind.spelling.amendment import MAX_DOUBTFUL_WORDS, amend
from hushfind.spelling.completion import complete
from hushfind.spelling.corrections import correct
from hushfind.spelling.vocabulary import Vocabulary
from hushfind.wire import checked
from hushfind.wire.search import SearchRequest
from hushfind.wire.snapshot import File, Segment
from tests.support.spellings import FORGERIES


def packed(texts, keywords=(), **limits):
    """Each text is a document of one passage."""

    def card(passage):
        own = list(keywords[passage - 1]) if keywords else []
        url = f"https://a.example/{passage}"
        return Card(url, "", "", "", texts[passage - 1], "", [], keywords=own)

    return building.pack_vocabulary(card, len(texts), building.Limits(**limits))


def opened(*contents):
    files = [File(name=f"{n:064}", bytes=len(content)) for n, content in enumerate(contents)]
    segments = [Segment.model_construct(vocabulary=file) for file in files]
    return Vocabulary(segments, lambda file: contents[int(file.name)])


def random_words(count):
    rng = random.Random(1)
    return ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(count)]


def test_words_are_kept_as_most_often_written_and_numbers_are_not():
    text = f"Décret, DÉCRET decret l’os.path.join 45-106 30th 暗号 utf8 re{LINE_END_HYPHEN}gle"

    vocabulary = opened(packed([text]))

    words = {"decret", "l", "os", "os.path", "os.path.join", "path", "join", "utf8"}
    assert vocabulary.levels.keys() == words | {"re", "gle", "regle"}
    assert (vocabulary.written("decret"), vocabulary.levels["decret"]) == ("décret", 2)
    assert vocabulary.whole


def test_the_file_does_not_depend_on_the_order_of_the_text_or_on_how_it_is_counted():
    texts = ["côte coté otter", "otter\nseal otter seal a", "", "kelp"]
    first = packed(texts)

    assert packed(texts[::-1], tokens_held=1, batch_passages=1) == first


def test_no_passage_gives_an_empty_vocabulary():
    assert opened(packed([])).starting("a") == []


def test_a_larger_collection_keeps_only_the_phrases_that_recur():
    texts, keywords = ["", ""], [["sea otter", "sea kelp", 'a "b'], ["sea otter"]]
    assert opened(packed(texts, keywords)).starting("") == ["sea otter", "sea kelp"]

    assert opened(packed(texts, keywords, few_documents=1)).starting("") == ["sea otter"]


def test_a_sample_is_even_and_a_prefix_then_says_that_words_may_be_missing():

    vocabulary = opened(packed(["first", "second", "third", "fourth"], passages_read=2))

    assert vocabulary.levels == {"first": 2, "third": 2}
    assert amend(parse("fir*"), vocabulary).query.truncated
    assert not amend(parse("fir"), vocabulary).query.truncated


def test_a_file_that_would_be_too_large_loses_its_rarest_words():

    content = packed([" ".join(random_words(2000)), "zymurgical zymurgical"], file_bytes=2000)

    vocabulary = opened(content)
    assert 1500 < len(content) <= 2000
    assert "zymurgical" in vocabulary.levels and not vocabulary.whole


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("laun", "launching"),
        ("money laun", "money laundering"),
        ("Conflict of int", "Conflict of interest"),
        ("bankruptcy tr", "bankruptcy trustee"),
        ('"abus de l’aut', '"abus de l’autorité"'),
        ("ships tr", "ships trade"),  # A full stop parts `ships` from `trustee`.
        ("kelp in", "kelp internal"),  # `into` is commoner.
    ],
)
def test_the_words_before_choose_the_completion(typed, first):
    common = "launching, into, into, internal, trade, autre. " * 9
    text = "Money laundering is a conflict of interest for ships. Trustee in bankruptcy."
    vocabulary = opened(packed([common, text]), packed(["Un abus de l’autorité."]))

    assert complete(typed, vocabulary)[0] == first


def test_two_segments_are_one_vocabulary():
    vocabulary = opened(packed(["otter ottoman"]), packed(["ottawa ottoman ottoman"]))

    assert vocabulary.starting("ott") == ["ottoman", "ottawa", "otter"]


@pytest.mark.parametrize("content", FORGERIES.values(), ids=FORGERIES)
def test_a_forged_file_is_refused_with_a_remedy(content):
    with pytest.raises(DamagedError, match=r"vocabulary .* cannot be read.* reindex"):
        opened(content)


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        ("trust trust tryst", "trst", "trust"),  # The commoner.
        ("from from from form", "forrm", "form"),  # A doubled letter is a likelier slip.
        ("cart cart coat", "caot", "coat"),  # So is a swap.
        ("station " * 999 + "stating", "statng", "stating"),  # One edit beats two.
        ("закон", "закно", "закон"),
        ("otter", "oter", "otter"),
        ("otter", "otr", None),  # Two edits are too many for a short word.
    ],
)
def test_the_likeliest_word_is_chosen(text, typed, meant):
    correction = correct(typed, opened(packed([text])))

    assert (correction and correction.key) == meant


@pytest.mark.parametrize(
    ("typed", "unasked"), [("curecny", True), ("smuggling", False), ("contractulay", False)]
)
def test_a_correction_gives_way_to_a_known_word_with_another_ending(typed, unasked):
    vocabulary = opened(packed(["cure currency smuggled snuggling contract contractual"]))

    assert correct(typed, vocabulary).unasked == unasked


def test_the_start_of_a_known_word_is_not_made_another_word_unasked():
    vocabulary = opened(packed(["cryptic cryptography information"]))

    assert [correct(each, vocabulary).unasked for each in ("crypto", "informati")] == [False, True]


def test_a_correction_suits_the_word_beside_it():
    vocabulary = opened(packed(["shelf, " * 99 + "shell bank, " * 9 + "top hat, " * 9]))

    meant = [amend(parse(each), vocabulary).corrections[0].key for each in ("shel", "shel bank")]

    assert meant == ["shelf", "shell"]


def test_a_long_query_stays_within_what_the_hub_takes_and_a_tick_hides():
    words = random_words(3000)
    vocabulary = opened(packed([" ".join(f"ab{word}" for word in words)]))

    query = amend(parse("ab* " * 100 + " ".join(f"b{w}" for w in words[:100])), vocabulary).query

    assert checked(SearchRequest, query.request.model_dump_json().encode()) == query.request
    assert sum(bool(c.any[0].instead) for c in query.request.clauses) == MAX_DOUBTFUL_WORDS
    assert query.truncated
