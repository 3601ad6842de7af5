"""What a page says about itself in JSON-LD, with the names of schema.org."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.conversion import label

NEWS_TYPE = re.compile(r"\w*NewsArticle|(?:(?:Live)?Blog|SocialMedia|DiscussionForum)Posting")

Thing = dict[str, Any]


class LinkedData:
    """The things that a page describes, articles first. Those within others are only parts."""

    def __init__(self, scripts: list[LexborNode]) -> None:
        things = list(_things(scripts))
        self._by_id = {each["@id"]: each for each in things if isinstance(each.get("@id"), str)}
        things += [inner for each in things for inner in _within(each, "mainEntity")]
        self._things = sorted(things, key=lambda each: not any(map(_is_article, _types(each))))
        self.types = {name for each in things for name in _types(each)}
        self.has_video = "VideoObject" in self.types or any(
            any(_within(each, "video")) for each in things
        )

    def values(self, key: str) -> Iterator[list[str]]:
        """Yield the texts or names under a key, for each thing that has some."""
        for thing in self._things:
            if texts := list(filter(None, map(self._text, _as_list(thing.get(key))))):
                yield texts

    def first(self, key: str) -> Iterator[str]:
        """Yield each thing's first text or name under a key."""
        return (texts[0] for texts in self.values(key))

    def _text(self, value: object) -> str | None:
        if isinstance(value, dict):
            named = self._by_id.get(str(value.get("@id")), {}) | value
            value = named.get("name") or named.get("@value")
        if not isinstance(value, str):
            return None
        # JSON can spell half a surrogate pair, which is not text. Many sites escape as for HTML.
        return label(html.unescape(value.encode(errors="ignore").decode()))


def _things(scripts: list[LexborNode]) -> Iterator[Thing]:
    for script in scripts:
        if not script.attrs.sget("type").strip().lower().startswith("application/ld+json"):
            continue
        text = script.text().replace("<![CDATA[", "", 1)
        start = min((at for at in map(text.find, "[{") if at >= 0), default=0)
        try:  # A comment, a CDATA section or a semicolon may stand around it.
            parsed, _ = json.JSONDecoder(strict=False).raw_decode(text, start)
        except (ValueError, RecursionError):
            continue
        for thing in _as_list(parsed):
            if isinstance(thing, dict):
                yield from _within(thing, "@graph") if "@graph" in thing else [thing]


def _within(thing: Thing, key: str) -> Iterator[Thing]:
    return (each for each in _as_list(thing.get(key)) if isinstance(each, dict))


def _types(thing: Thing) -> list[str]:
    """Return a thing's types without a prefix such as `schema:` or `https://schema.org/`."""
    names = (each for each in _as_list(thing.get("@type")) if isinstance(each, str))
    return [re.split("[/:]", name)[-1] for name in names]


def _is_article(type_name: str) -> bool:
    return type_name.endswith("Article") or bool(NEWS_TYPE.fullmatch(type_name))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
