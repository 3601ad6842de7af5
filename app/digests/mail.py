"""A digest's layout as an HTML mail. It loads nothing, and all that it is given stays text.

Apprise makes the text part by taking the tags away. So each link shows its address, and no
meaning rests on colour alone. Styles are inline, as many mail readers drop any others.
"""

from html import escape

from hushfind.app.digests.digest import SIGNS, Layout
from hushfind.app.digests.items import Item

_BODY = (
    "max-width:680px;margin:0 auto;padding:16px;background:#fff;color:#1b1b1b;"
    "font:15px/1.45 system-ui,Arial,sans-serif;overflow-wrap:anywhere"
)
_ITEM = "font-size:17px;margin:20px 0 2px;padding-top:14px;border-top:1px solid #ccc"
_NOTICE = "margin:8px 0;padding:8px 10px;background:#fff6dc"
_SMALL = "font-size:13px;color:#555"
_HEADLINE = "margin:10px 0 3px;font-weight:600"
_SIDES = {
    "removed": "padding:2px 8px;background:#fdecec",
    "added": "padding:2px 8px;background:#e8f6ea",
}


def page(title: str, paragraphs: list[str], footer: str) -> str:
    """Return the whole mail."""
    body = [_element("h1", "font-size:20px", title), *paragraphs, _element("p", _SMALL, footer)]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width"></head>'
        f'<body><div style="{_BODY}">{"".join(body)}</div></body></html>'
    )


def _item(item: Item, detailed: bool) -> str:
    html = [_element("h2", _ITEM, f"{item.kind}: {item.title}"), _link(item.link)]
    html.append(_element("div", _SMALL, item.dates))
    for part in item.parts:
        html += [_element("div", _HEADLINE, headline) for headline in part.headlines]
        for side, text in part.lines if detailed else ():
            html.append(_element("div", _SIDES[side], f"{SIGNS[side]} {text}"))
        html.append(_link(part.link))
    html += [_element("p", _SMALL, note) for note in item.notes]
    for each in item.pages:
        html += [_element("div", "margin-top:6px", f"• {each.title}"), _link(each.link)]
    return "".join(html)


def _element(name: str, style: str, text: str) -> str:
    return f'<{name} style="{style}">{escape(text)}</{name}>' if text else ""


def _link(address: str) -> str:
    if not address.startswith(("http://", "https://")):
        return _element("div", _SMALL, address)
    return f'<div style="{_SMALL}"><a href="{escape(address)}">{escape(address)}</a></div>'


LAYOUT = Layout(lambda notice: _element("p", _NOTICE, notice), _item)
