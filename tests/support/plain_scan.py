"""Random queries with every connector, and what a plain scan of the text finds for each.

It shares no code with the matcher, and knows nothing of postings, hashes or passages. Only the
list of abbreviations and a document's sections are taken from the product.
"""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from hushfind.search.proximity import ABBREVIATIONS
from hushfind.structure.sections import sections
from hushfind.wire.documents import Document

WORD = re.compile(r"[^\W_]+")
DISTANCES = [1, 2, 5, 5, 20, 100, 255, "s", "s", "s", "p", "p"]


class Word(NamedTuple):
    text: str
    sentence: int
    line: int


class Query(NamedTuple):
    """Its tree is a phrase, or a tuple that starts with `AND`, `OR`, `NOT`, `title` or `near`."""

    tree: object
    section: str | None = None
    is_excluded: bool = False

    def __str__(self):
        scope = f' {"-" * self.is_excluded}section:"{self.section}"' if self.section else ""
        return typed(self.tree) + scope


def typed(tree):
    match tree:
        case ("near", operands, distances):
            first, *others = (typed(("OR", *each)) for each in operands)
            links = (f" /{d} {each}" for d, each in zip(distances, others, strict=True))
            return f"({first}{''.join(links)})"
        case ("title", phrase):
            return f"title:{typed(phrase)}"
        case ("OR", only):
            return typed(only)
        case (connector, *parts):
            return f"({f' {connector} '.join(map(typed, parts))})"
    return f'"{tree}"'


def ends_sentence(token, following):
    token = token.rstrip(""")]"'”’“»""")
    if not token.endswith("."):
        return token.endswith(("!", "?"))
    last = re.search(r"[^\W_]*$", token[:-1])[0]
    is_initial = len(last) == 1 and last.isalpha() and token[-3:-2] not in ("'", "’")
    letters = re.search(r"[^\W\d_]*$", last)[0]
    is_numbered = 2 <= len(letters) <= 4 and re.match("[0-9§]", following)
    return not (is_initial or is_numbered or re.fullmatch(ABBREVIATIONS, last.lower()))


class Text:
    def __init__(self, text):
        self.words, self._positions, sentence = [], defaultdict(list), 0
        for number, line in enumerate(text.split("\n")):
            tokens = line.split()
            for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
                bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", token))
                for word in WORD.findall(bare.lower()):
                    self._positions[word].append(len(self.words))
                    self.words.append(Word(word, sentence, number))
                sentence += not token.isalnum() and ends_sentence(token, following)
            sentence += 1

    def find(self, phrases, lines=None):
        """Return the first and last position of each place where one of the phrases stands."""
        return [
            (at, at + len(own) - 1)
            for own in map(str.split, phrases)
            for at in self._positions.get(own[0], ())
            if [word.text for word in self.words[at : at + len(own)]] == own
            and (lines is None or self.words[at].line in lines)
        ]

    def has_chain(self, operands, distances, lines=None):
        reached = self.find(operands[0], lines)
        for phrases, distance in zip(operands[1:], distances, strict=True):
            places = self.find(phrases, lines)
            reached = [b for b in places if any(self._are_near(a, b, distance) for a in reached)]
        return bool(reached)

    def _are_near(self, one, other, distance):
        (start, end), (following, _) = (one, other) if one < other else (other, one)
        if following <= end:
            return False
        if distance == "s":
            return self.words[start].sentence == self.words[following].sentence
        if distance == "p":
            return self.words[start].line == self.words[following].line
        return following - end <= distance


class Scanned:
    """A document without pages, given as it is imported."""

    def __init__(self, record):
        self.url, self.title, self.text = record["url"], Text(record["title"]), Text(record["text"])
        path = re.sub(r"\.\w+$", "", self.url.split("/", 3)[3])
        self.about = [Text(each) for each in (path, record.get("description") or "")]
        self.lines, self.sections = set(range(record["text"].count("\n") + 1)), defaultdict(set)
        for each in sections(Document(title=record["title"], text=record["text"])):
            for label in labels_in(each.label or ""):
                self.sections[label].update(range(each.first, each.end))

    def matches(self, query):
        if not query.section:
            return self._holds(query.tree, None)
        inside = self.sections.get(query.section, set())
        lines = self.lines - inside if query.is_excluded else inside
        return bool(inside or query.is_excluded) and self._holds(query.tree, lines)

    def _holds(self, tree, lines):
        match tree:
            case ("AND", *parts):
                return all(self._holds(each, lines) for each in parts)
            case ("OR", *parts):
                return any(self._holds(each, lines) for each in parts)
            case ("NOT", wanted, unwanted):
                return self._holds(wanted, lines) and not self._holds(unwanted, lines)
            case ("title", phrase):
                return bool(self.title.find([phrase]))
            case ("near", operands, distances):
                texts = [self.text, self.title] if lines is None else [self.text]
                return any(text.has_chain(operands, distances, lines) for text in texts)
        texts = [self.text, self.title, *self.about] if lines is None else [self.text]
        return any(text.find([tree], lines) for text in texts)


def labels_in(label):
    """Return a label, or each number of one such as `5 to 8`."""
    if not (ends := re.fullmatch(r"(\d\S*) (?:to|and) (\d\S*)", label)):
        return [label]
    first, last = ends.groups()
    between = range(int(first), int(last)) if (first + last).isdecimal() else ()
    return [first, *map(str, between), last]


def draw_query(rng, documents, is_usable=str.isalpha):
    """Return a query of words from one stretch of a document, and a few from anywhere."""
    home = rng.choice(documents)
    centre = rng.randrange(len(home.text.words))

    def phrase(words=None):
        for _ in range(200):
            is_home = not words and rng.random() < 0.8
            own = home.text.words if is_home else words or rng.choice(documents).text.words
            at = max(0, centre + round(rng.gauss(0, 15))) if is_home else rng.randrange(len(own))
            found = [word.text for word in own[at : at + rng.choice([1, 1, 1, 2, 3])]]
            if found and is_usable(found[0]) and all(e.isascii() and e.isalpha() for e in found):
                return " ".join(found)
        return "absent"

    def tree(depth):
        kind = rng.choice(["near", "near", "title", "word", *["AND", "OR", "NOT"] * depth])
        if kind == "near":
            distances = rng.choices(DISTANCES, k=rng.choice([1, 1, 1, 2]))
            sizes = rng.choices([1, 1, 1, 2], k=len(distances) + 1)
            return kind, [[phrase() for _ in range(size)] for size in sizes], distances
        if kind == "title":
            return kind, phrase(home.title.words)
        return phrase() if kind == "word" else (kind, tree(depth - 1), tree(depth - 1))

    line = home.text.words[centre].line
    labels = [
        label
        for label, lines in home.sections.items()
        if line in lines and re.fullmatch(r"\d+(\(\w+\))*", label)
    ]
    section = rng.choice(labels) if labels and rng.random() < 0.3 else None
    return Query(tree(rng.randint(0, 2)), section, rng.random() < 0.25)
