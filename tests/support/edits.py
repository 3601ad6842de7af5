"""Generated pages, and random edits to them that must all be news."""

import random
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html

KINDS = ("word", "number", "cell", "move", "strike")
COMMON = ("the", "holder", "of", "a", "permit", "shall", "keep", "records", "and", "pay", "fees")
SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aou"]


def converted(html, url="https://site.example/page", **options):
    """Return the document that a page is stored as."""
    return convert_html(
        SourceFile(url, "text/html; charset=utf-8", html.encode(), **options)
    ).document


@dataclass
class Section:
    heading: str
    paragraphs: list[list[str]]  # Their words. The second is rare, and the last is an amount.
    items: list[str]
    rows: list[list[str]]

    def html(self):
        paragraphs = "".join(f"<p>{' '.join(words)}.</p>" for words in self.paragraphs)
        items = "".join(f"<li>{item}</li>" for item in self.items)
        rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in self.rows)
        head = "<tr><th>Name</th><th>Allowed</th><th>Banned</th></tr>"
        return f"<h2>{self.heading}</h2>{paragraphs}<ul>{items}</ul><table>{head}{rows}</table>"


@dataclass
class Page:
    title: str
    sections: list[Section]

    def html(self):
        body = f"<h1>{self.title}</h1>{''.join(section.html() for section in self.sections)}"
        return f'<html lang="en"><title>{self.title}</title><main>{body}</main></html>'

    def document(self):
        return converted(self.html())


class Edited(NamedTuple):
    """An edit: the pages before and after it, a word in it, and the sections that it touched."""

    kind: str
    old: Page
    new: Page
    word: str
    sections: set[str]


class Editor:
    """Makes the same pages and edits for the same seed. No rare word is used twice."""

    def __init__(self, seed):
        self._random, self._numbers = random.Random(seed), count(seed * 1000)

    def word(self):
        number, size = next(self._numbers), len(SYLLABLES)
        return "".join(SYLLABLES[number // size**place % size] for place in range(4)) + "k"

    def page(self):
        return Page(self.word().title(), [self._section() for _ in self._some()])

    def edit(self, kind=None):
        """Return a random edit of a new page."""
        return self._edited(self.page(), kind or self._random.choice(KINDS), self._random.random())

    def shared_edit(self, pages, kind=None):
        """Return the same edit of several new pages, which have two sections in common."""
        kind, seed = kind or self._random.choice(KINDS), self._random.random()
        shared, word = [self._section(), self._section()], self.word()
        made = [self.page() for _ in range(pages)]
        for page in made:
            page.sections += shared
        return [self._edited(page, kind, seed, word, among=2) for page in made]

    def _some(self):
        return range(self._random.randint(2, 5))

    def _section(self):
        paragraphs = [
            [
                "The",
                self.word(),
                *self._random.choices(COMMON, k=self._random.randint(4, 20)),
                "$25",
            ]
            for _ in self._some()
        ]
        rows = [[self.word(), *self._random.sample(["X", ""], 2)] for _ in self._some()]
        return Section(self.word().title(), paragraphs, [self.word() for _ in self._some()], rows)

    def _edited(self, old, kind, seed, fresh=None, among=0):
        new, chance = deepcopy(old), random.Random(seed)
        section, other = chance.sample(new.sections[-among:], 2)
        words, touched = chance.choice(section.paragraphs), {section.heading}
        word = words[1]
        if kind == "word":
            word = words[chance.randrange(2, len(words) - 1)] = fresh or self.word()
        elif kind == "number":
            words[-1] = f"${chance.randint(26, 2_000_000):,}"
        elif kind == "strike":
            words[1] = f"<del>{word}</del>"
        elif kind == "cell":
            row = chance.choice(section.rows)
            word, row[1:] = row[0], row[:0:-1]
        elif chance.random() < 0.5:
            section.paragraphs.remove(words)
            other.paragraphs.insert(chance.randint(0, len(other.paragraphs)), words)
        else:
            word = section.items.pop(chance.randrange(len(section.items)))
            other.items.insert(chance.randint(0, len(other.items)), word)
        return Edited(
            kind, old, new, word, touched | {other.heading} if kind == "move" else touched
        )
