"""What a robots.txt asks of Hushfind: its rules by RFC 9309, with `Crawl-delay` and `Sitemap`.

The libraries for this allow more than the standard does, such as `/` for `Allow: /index.html`.
A misspelt `Disallow` is obeyed, but nothing is allowed on a guess.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes, urlsplit

from hushfind.wire.work import PRODUCT_TOKEN

MAX_CRAWL_DELAY_SECONDS = 86_400
MAX_SITEMAPS = 1000

_RECORD = re.compile(
    r"\s*(?:(?P<agent>user[- ]?agent)|(?P<allow>allow(?=\s*:))"
    r"|(?P<disallow>diss?all?ow|diasllow|disallaw)|(?P<delay>crawl[- ]delay)"
    r"|(?P<sitemap>site-?maps?))(?:\s*:|\s)",
    re.IGNORECASE,
)
_AGENT = re.compile(r"\*(?!\S)|[a-z_-]*")
_SECONDS = re.compile(r"\+?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_ESCAPED_DELIMITER = re.compile("(%2F|%3F)", re.IGNORECASE)


class _Rule:
    """An `Allow` or `Disallow` line. In its pattern `*` is any text, and a final `$` the end."""

    def __init__(self, pattern: str, allows: bool) -> None:
        self.allows = allows
        self._is_anchored = pattern.endswith("$")
        self._parts = [_normalised(part) for part in pattern.removesuffix("$").split("*")]
        self.length = len("*".join(self._parts)) + self._is_anchored

    def matches(self, path: str) -> bool:
        if not path.startswith(self._parts[0]):
            return False
        at = len(self._parts[0])
        if len(self._parts) == 1:
            return not self._is_anchored or at == len(path)
        for part in self._parts[1:]:
            if (at := path.find(part, at)) < 0:
                return False
            at += len(part)
        return not self._is_anchored or path.endswith(self._parts[-1])


@dataclass
class _Group:
    """All that the file says to one agent, in however many places."""

    rules: list[_Rule] = field(default_factory=list)
    delay_seconds: float = 0


class Rules:
    """What one robots.txt asks of Hushfind."""

    def __init__(self, text: str) -> None:
        records = list(_records(text))
        group = _our_group(records)
        self._rules = sorted(group.rules, key=lambda rule: (rule.length, rule.allows), reverse=True)
        self.crawl_delay_seconds = min(group.delay_seconds, MAX_CRAWL_DELAY_SECONDS)
        self.sitemaps = [url for kind, url in records if kind == "sitemap" and url][:MAX_SITEMAPS]

    def allows(self, url: str) -> bool:
        """Say whether a URL may be fetched. The longest rule decides, and `Allow` wins a tie."""
        parts = urlsplit(url)
        path = _normalised(parts.path or "/")
        if "?" in url.partition("#")[0]:
            # In a query, a slash means the same whether it is escaped or not.
            query = _normalised(parts.query)
            forms = {f"{path}?{query}", f"{path}?{query.replace('%2F', '/').replace('%3F', '?')}"}
        elif path == "/robots.txt":
            return True
        else:
            forms = {path}
        return next((rule.allows for rule in self._rules if any(map(rule.matches, forms))), True)


def _records(text: str) -> Iterator[tuple[str, str]]:
    for line in re.split(r"[\r\n]", text.lstrip("\ufeff")):
        if record := _RECORD.match(line):
            yield str(record.lastgroup), line[record.end() :].partition("#")[0].strip()


def _our_group(records: list[tuple[str, str]]) -> _Group:
    """Return what is said to us by name, or else to everyone.

    Only a rule ends a group's list of agents. A delay is for the agents named just before it.
    """
    us = PRODUCT_TOKEN.lower()
    groups: dict[str, _Group] = {}
    agents, latest_agents = set[str](), set[str]()
    has_rules = has_delay = False
    for kind, value in records:
        if kind == "agent":
            if has_rules:
                agents.clear()
            if has_rules or has_delay:
                latest_agents.clear()
            has_rules = has_delay = False
            if (agent := _AGENT.match(value.lower())) and agent[0] in (us, "*"):
                groups.setdefault(agent[0], _Group())
                agents.add(agent[0])
                latest_agents.add(agent[0])
        elif kind == "delay":
            has_delay = True
            for name in latest_agents if _SECONDS.fullmatch(value) else ():
                groups[name].delay_seconds = max(groups[name].delay_seconds, float(value))
        elif kind != "sitemap":
            has_rules = True
            for name in agents if value else ():
                groups[name].rules.append(_Rule(value, allows=kind == "allow"))
    return groups.get(us) or groups.get("*") or _Group()


def _normalised(text: str) -> str:
    """Spell a path's octets in one way. An escaped `/` or `?` is no delimiter, and stays so."""
    return "".join(
        piece.upper() if index % 2 else quote(unquote_to_bytes(piece), safe="/?:@!&'()+,;=[]")
        for index, piece in enumerate(_ESCAPED_DELIMITER.split(text))
    )
