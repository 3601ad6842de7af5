"""Answers: the definition of a phrase, or the sentence that best fits a question.

Both are quoted from cards that a search has read.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hushfind.analysis.terms import term_hash
from hushfind.index.cards import Card
from hushfind.index.postings import COUNT, HEADING, Field, Flags
from hushfind.results.highlighter import Find, Span, occurrences
from hushfind.search.phrases import Phrase, candidates, followed
from hushfind.search.term_reader import TermReader

DEFINING_READS = 2  # What a round has room for beside ten results.
ANSWERING_HITS = 5
MAX_LENGTH = 900
SENTENCE_LENGTHS = range(30, 451)
LEAST_COVERAGE = 0.7  # Of the weight of a question's words.

VERBS = [term_hash(verb) for verb in ("means", "includes", "designe", "entend")]
GLOSSARY_WORDS = [
    term_hash(word)
    for word in ("glossary", "definitions", "terminology", "glossaire", "lexique", "terminologie")
]
_START = re.compile(
    r"(?:^|[,.;:)—]|\b(?:term|expression|word))"
    r"[ \"“«*]*(?:(?:an?|the|une?|les?|la) |l['’])?[\"“« ]*$",
    re.IGNORECASE | re.ASCII,
)
_ASIDE = r"[\"”» *]*(?:(?:\([^()\n]{0,60}\)|\[[0-9, ]+\]) ?)?(?:, [^\n]{0,100}?, )?"
# What may follow a phrase that is being defined, the surest first.
_SIGNS = [
    re.compile(_ASIDE + sign, re.IGNORECASE)
    for sign in (
        r"(?:means|is defined as|désigne|s['’]entend|signifie)[ ,:\n]",
        r"(?:includes|refers to|stands for|comprend)[ ,:\n]",
        r"(?:(?:is|are|est|sont) (?:an?|the|any|une?|le|la|les|des) |has the (?:same )?meaning )",
    )
]
# The same, for a phrase that starts its line.
_ENTRY_SIGNS = [
    re.compile(r"[\"”» *]*[:—–] [^\n]{20}"),
    re.compile(r"\n(?:An?|The|Any|Une?|Le|La) [^\n]{20}"),
]
# In a glossary, whatever follows a phrase that is a line of its own. Only "means" is surer.
_GLOSSARY = re.compile("glossa|definitions|définitions|lexique|terminolog", re.IGNORECASE)
_GLOSSARY_SIGN = re.compile(r"\n[A-ZÀ-Ý][^\n]{20}")
# What may stand in `long form (…) is`: `LF` or `l-form`, but not `Ontario`.
_SHORT_FORM = re.compile(r"\((?:.*[A-Z][a-z.&]?[A-Z0-9]|.-).*\)")
_REPLY = re.compile(r"\n[^\n]{20,}\.(?=\n|$)")  # The paragraph under a question.
_STOP = re.compile(r"(?<=[a-zé)\]\"”]{2})[.!?](?= [A-ZÀ-Ý(“\"])|\n")
_END = re.compile(r"(?<=[a-zé)\]\"”]{2})\.(?= [A-ZÀ-Ý(])|\.(?=\n|$)|;(?= \([^()\n]*\)\n|\n(?!\())")


class Quote(NamedTuple):
    """A stretch of a passage's text and tail. The higher its worth, the better."""

    worth: float
    start: int
    end: int


def defining_passages(term_reader: TermReader, subject: Phrase, among: Flags) -> list[int]:
    """Return the passages where the phrase is likeliest to stand before a word such as "means",
    or to head an entry, above all in a glossary.
    """
    passages, _ = candidates(term_reader, [subject])
    last = term_reader.postings(subject[-1], Field.TEXT)
    passages, _, at = np.intersect1d(passages, last.passages, True, return_indices=True)
    odds = np.zeros(len(passages))
    for place, verb in enumerate(VERBS):
        own = term_reader.postings(verb, Field.TEXT)
        counts = np.zeros(len(passages))
        _, ours, theirs = np.intersect1d(passages, own.passages, True, return_indices=True)
        counts[ours] = own.values[theirs] & COUNT
        before_verb = followed(term_reader, (subject[-1], verb), Field.TEXT, last)
        follows = np.isin(passages, before_verb.passages)
        odds = np.maximum(odds, follows * (counts + 1 / 16) / (1 + place))
    document_of = term_reader.catalogue.document_of
    titles = (term_reader.postings(word, Field.TITLE) for word in GLOSSARY_WORDS)
    titled = np.concatenate([each.passages for each in titles])
    in_glossary = np.isin(document_of[passages], document_of[titled])
    values = last.values[at]
    odds += (values & HEADING > 0) * ((values & COUNT) / 32 + 16 * in_glossary)
    odds *= among[document_of[passages]]
    best = np.argsort(-odds, kind="stable")[:DEFINING_READS]
    return list(passages[best[odds[best] > 0]].tolist())


def definitions(card: Card, subject: Phrase, find: Find) -> Iterator[Quote]:
    """Yield each place where a passage defines the phrase."""
    text = card.whole_text
    is_glossary = _GLOSSARY.search(card.title)
    for terms in occurrences(find(text, frozenset(subject)), [subject]):
        start, end = terms[0][3], terms[-1][4]
        line = text.rfind("\n", 0, start) + 1
        is_short_form = start > 0 and bool(_SHORT_FORM.fullmatch(text, start - 1, end + 1))
        opens = is_short_form or _START.search(text[max(line, start - 30) : start])
        if start >= len(card.text) or not opens:
            continue
        known = _SIGNS + _ENTRY_SIGNS * (start == line)
        signs = [bool(sign.match(text, end + is_short_form)) for sign in known]
        signs.insert(1, bool(is_glossary and start == line and _GLOSSARY_SIGN.match(text, end)))
        if any(signs):
            begun = max([0, *(stop.end() for stop in _STOP.finditer(text[:start] + "A"))])
            ended = _END.search(text, end)
            yield Quote(-signs.index(True), begun, ended.end() if ended else len(text))


def sentences(card: Card, spans: list[Span], weights: list[float]) -> Iterator[Quote]:
    """Yield each whole sentence of a passage that holds most of a question.

    A line that asks it is quoted with the paragraph under it, and wins a tie: the shortest first.
    """
    text, start = card.whole_text, 0
    for stop in _STOP.finditer(text + "\n"):
        end = min(stop.end(), len(text))
        is_line = text[start - 1 : start] in ("", "\n")
        reply = is_line and text[start:end].endswith("?\n") and _REPLY.match(text, end - 1)
        is_sentence = end - start in SENTENCE_LENGTHS and text[start:end].rstrip().endswith(".")
        if start < len(card.text) and (reply or is_sentence):
            words = sorted({word for first, _, word in spans if start <= first < end})
            worth = sum(weights[word] for word in words)
            if worth and worth >= LEAST_COVERAGE * sum(weights):
                bonus = 1 / (end - start) if reply else 0
                yield Quote(worth + bonus, start, reply.end() if reply else end)
        start = end


def quoted(card: Card, quote: Quote) -> str:
    """Return a quote's text, saying so where it is cut short."""
    whole = card.whole_text
    text = whole[quote.start : quote.end].strip()
    if len(text) > MAX_LENGTH:
        return f"{text[:MAX_LENGTH].rpartition(' ')[0]} …"
    return f"{text} …" if card.tail and quote.end >= len(whole) and text[-1] != "." else text
