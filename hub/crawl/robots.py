"""A host's robots.txt, as the hub applies it."""

import math
from functools import lru_cache
from itertools import islice

from protego import Protego

from hushfind.wire.work import PRODUCT_TOKEN

MAX_CRAWL_DELAY_SECONDS = 86_400
MAX_SITEMAPS = 1000


class Rules:
    """What one robots.txt asks of Hushfind."""

    def __init__(self, text: str) -> None:
        self._parsed = Protego.parse(text)
        delay = self._parsed.crawl_delay(PRODUCT_TOKEN) or 0
        self.crawl_delay_seconds = (
            min(delay, MAX_CRAWL_DELAY_SECONDS) if math.isfinite(delay) else 0
        )

        self.sitemaps = list(islice(self._parsed.sitemaps, MAX_SITEMAPS))

    def allows(self, url: str) -> bool:
        """Say whether a URL may be fetched."""
        return self._parsed.can_fetch(url, PRODUCT_TOKEN)


rules = lru_cache(maxsize=256)(Rules)
