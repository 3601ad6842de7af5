"""The numbers that a browser shows before the items of an ordered list."""

import re

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import whole_number

STYLE_TYPES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal": "1",
    "none": "",
}
LIST_STYLE = re.compile(rf"list-style(?:-type)?\s*:[^;:]*?({'|'.join(STYLE_TYPES)})")
ROMAN_DIGITS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN_DIGITS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
MAX_ROMAN = 3999


def markers(ordered_list: LexborNode) -> dict[int, str]:
    """Return the marker, such as `3.` or `c.`, of each item that shows one, by its `mem_id`."""
    items = [child for child in ordered_list.iter() if child.tag == "li"]
    step = -1 if "reversed" in ordered_list.attrs else 1
    number = whole_number(ordered_list, "start", 1 if step > 0 else len(items))
    list_type = _type(ordered_list, "1")
    found = {}
    for item in items:
        number = whole_number(item, "value", number)
        if item_type := _type(item, list_type):
            found[item.mem_id] = f"{_numeral(number, item_type)}."
        number += step
    return found


def _type(node: LexborNode, inherited: str) -> str:
    if style := LIST_STYLE.search(node.attrs.sget("style").lower()):
        return STYLE_TYPES[style[1]]
    return node.attrs.get("type") or inherited


def _numeral(number: int, list_type: str) -> str:
    numeral = ""
    if list_type in ("a", "A") and number > 0:
        while number:
            number, letter = divmod(number - 1, 26)
            numeral = chr(ord("a") + letter) + numeral
    elif list_type in ("i", "I") and 0 < number <= MAX_ROMAN:
        for digit, value in ROMAN_DIGITS.items():
            count, number = divmod(number, value)
            numeral += digit * count
    else:
        return str(number)
    return numeral.upper() if list_type.isupper() else numeral
