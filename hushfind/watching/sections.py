"""What `section:` names in a watch: a provision by its label, or what stands under a heading."""

import re
from functools import lru_cache

from hushfind.query.text import section_name
from hushfind.wire.changes import Place

_ENDS_IN_NUMBER = re.compile(r"(?:[0-9][a-z]*|\)| [ivxlc]+| [a-z])$")
_GOES_ON = re.compile(r"[a-z0-9]|[.-][0-9]")  # As 9.61 and 9.6.1 do after 9.6.
_RANGE = re.compile("([0-9]+(?:[.][0-9]+)?) [a-z]+ ([0-9]+(?:[.][0-9]+)?)")
_NUMBER = re.compile("[0-9]+(?:[.][0-9]+)?(?=[(]|$)")
_NUMBERING = re.compile(r"^(?:[^ ]+ )?[0-9][^ ]*(?: [-–—:])? ")

_name = lru_cache(maxsize=10_000)(section_name)


def is_in_section(place: Place, typed: str, surely: bool = False) -> bool:
    """Say whether a change at this place may touch the section, or is `surely` within it."""
    name = _name(typed)
    labels = [_name(each) for each in (place.label, place.section) if each]
    if any(_starts(label, name) or _spans(label, name) for label in labels):
        return True
    if place.label and name.startswith(f"{labels[0]}("):
        return not surely  # The provision around it changed.
    # "30 days to appeal" may head section 12.
    if name[:1].isdigit() and place.label and not labels[0].startswith(name):
        return any(name == _name(heading) for heading in place.headings)
    headings = map(_name, place.headings)
    return any(_starts(each, name) or _NUMBERING.sub("", each) == name for each in headings)


def is_subsection(typed: str, outer: str) -> bool:
    """Say whether one typed section is another, or is within it."""
    return _starts(_name(typed), _name(outer))


def _starts(text: str, name: str) -> bool:
    """Say whether a label or heading is the name, or goes on from a name that ends in a number."""
    if text == name or not text.startswith(name):
        return text == name
    return bool(_ENDS_IN_NUMBER.search(name)) and not _GOES_ON.match(text, len(name))


def _spans(label: str, name: str) -> bool:
    """Say whether a label such as `5 to 8` takes in a section. 5.1 lies between 5 and 6."""
    ends, number = _RANGE.fullmatch(label), _NUMBER.match(name)
    return bool(ends and number and float(ends[1]) <= float(number[0]) <= float(ends[2]))
