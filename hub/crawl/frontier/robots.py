"""The rules of the hosts that are being crawled, kept so that each robots.txt is parsed once."""

from functools import lru_cache

from hushfind.robots import Rules

rules = lru_cache(maxsize=256)(Rules)
