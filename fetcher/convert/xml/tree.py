"""XML to a tree. No DTD or external entity is ever loaded."""

import re
from functools import lru_cache
from html.entities import html5

from lxml import etree

_OWN_ENTITY = re.compile(r"<!ENTITY\s+([\w.-]+)\s+[\"']")
_CDATA_OR_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!#\d+;|#x[\da-fA-F]+;)(?:([\w.-]+);)?", re.DOTALL
)
_INCLUSION = re.compile(r"<!ENTITY\s+%[^<>]*>\s*%[\w.-]+;")
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def parse(text: str) -> etree._Element:
    """Return the root, or raise `XMLSyntaxError`. Recovering would lose text without a word."""
    own = set(_OWN_ENTITY.findall(text))

    def mend(found: re.Match[str]) -> str:
        if found[1] or found[2] in own:
            return found[0]
        # The DTDs that are not loaded give the usual names the meanings that they have in HTML.
        characters = html5.get(f"{found[2]};", found[0])
        return "".join(f"&#{ord(each)};" for each in characters)

    # With `collect_ids=False`, libxml2 would load the DTD after all.
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    mended = _CDATA_OR_AMPERSAND.sub(mend, _FORBIDDEN.sub(" ", _INCLUSION.sub("", text)).lstrip())
    return etree.fromstring(mended.encode(), parser)


def name_of(element: etree._Element) -> str:
    """Return an element's name in lower case, without its namespace, hyphens or underscores."""
    return plain_name(element.tag)


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return re.sub(r"\{.*}|[-_]", "", name).lower()
