"""What a page asks of crawlers, by `X-Robots-Tag` header or robots meta tag."""

import re
from collections.abc import Iterable

from hushfind.wire.work import PRODUCT_TOKEN

CRAWLER_NAME = PRODUCT_TOKEN.lower()
# In `name: value`, the name is a crawler's unless it is one of these.
RULES_WITH_VALUES = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
NAME = re.compile(r"\s*([a-z][\w-]*)\s*:")


def rules_for_us(directives: Iterable[str]) -> set[str]:
    """Return the rules, such as `noindex`, that are addressed to Hushfind or to every crawler."""
    rules: set[str] = set()
    for directive in directives:
        addressed = True
        for part in directive.lower().split(","):
            if (name := NAME.match(part)) and name[1] not in RULES_WITH_VALUES:
                addressed, part = name[1] == CRAWLER_NAME, part[name.end() :]
            if addressed and ":" not in part:
                rules.update(part.replace(";", " ").split())
    return rules | {"noindex", "nofollow"} if "none" in rules else rules
