"""A host's robots.txt, as the hub applies it: by RFC 9309, with `Crawl-delay` and `Sitemap`."""

import math
import re
from functools import lru_cache
from itertools import islice

from protego import Protego

from hushfind.wire.work import PRODUCT_TOKEN

MAX_CRAWL_DELAY_SECONDS = 86_400
MAX_SITEMAPS = 1000

_AGENT_LINE = re.compile(r"\s*user[- ]?agent[\s:]+(\*(?![^\s#])|[a-z_-]*)", re.IGNORECASE)


class Rules:
    """What one robots.txt asks of Hushfind."""

    def __init__(self, text: str) -> None:
        self._parsed = Protego.parse("\n".join(map(_exact, text.lstrip("\ufeff").splitlines())))
        delay = self._parsed.crawl_delay(PRODUCT_TOKEN) or 0
        self.crawl_delay_seconds = (
            min(delay, MAX_CRAWL_DELAY_SECONDS) if math.isfinite(delay) else 0
        )
        self.sitemaps = list(islice(self._parsed.sitemaps, MAX_SITEMAPS))

    def allows(self, url: str) -> bool:
        """Say whether a URL may be fetched."""
        return self._parsed.can_fetch(url, PRODUCT_TOKEN)


def _exact(line: str) -> str:
    """Make an agent's line name us, everyone, or another: Protego would take `hush` for us."""
    if not (agent := _AGENT_LINE.match(line)):
        return line
    concerns_us = agent[1].lower() in ("*", PRODUCT_TOKEN.lower())
    return f"User-agent: {agent[1] if concerns_us else 'other'}"


rules = lru_cache(maxsize=256)(Rules)
