"""Signs that a page lists more than it holds: a pager that is no plain link, or a search form.

`browser/pager.py` reads the same patterns in JavaScript, so they keep to the syntax of both.
"""

import re
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.html.content import CLUTTER_NAME
from hushfind.fetcher.convert.html.elements import Elements, ancestors
from hushfind.wire.work import Failure

SEARCH_FORM = Failure(
    reason="not-fully-read",
    detail="It is a search form, and no form is filled in, so what it finds was not read. "
    "Add the address of a page of its results or a sitemap as a site, or import its documents.",
)
MAX_FORM_PAGE_LINKS = 5  # With more, the form filters a list that is there.
ARROWS = "›>→⟩❯▶►»"
NEXT_LABEL = re.compile(
    r"^(?:(?:go to )?(?:the )?next(?: page| results| \d+(?: \S+)?)?|older(?: \S+)?"
    r"|(?:load|show|see|view) (?:\d+ )?(?:more|older|earlier)(?: \S+){0,3}|more (?:results|items)"
    r"|(?:page )?suivante?s?|(?:voir|afficher|charger) (?:plus|davantage|la suite)(?: \S+){0,2}"
    r"|plus de résultats|weiter|vor|(?:zur )?nächsten?(?: seite)?"
    r"|(?:mehr|weitere)(?: \S+)? (?:laden|anzeigen)|(?:página )?(?:siguiente|seguinte)"
    r"|próxim[ao](?: página)?|(?:cargar|carregar|ver|mostrar) (?:más|mais)(?: \S+)?"
    r"|(?:pagina )?successiv[ao]|avanti|(?:carica|mostra) altr[io]|volgende(?: pagina)?"
    r"|meer (?:laden|tonen)|następna(?: strona)?|další|nästa|næste|neste|seuraava"
    r"|далее|следующая|показать ещ[её]|次へ|次のページ|もっと見る|下一页|加载更多|다음)$"
)
NOT_LABEL = re.compile(rf"[\s{ARROWS}.…+↓]+|\(.*?\)")
PAGER_NAME = re.compile(r"pager|pagina|paging|page.?(?:nav|num|link|next)|next.?page|load.?more")
OTHER_WIDGET = re.compile(
    r"carousel|slide|swiper|slick|gallery|lightbox|pswp|calendar|picker|wizard|facet"
)
POSTBACK = re.compile(r"Page(?:\$|%24)(\d+|Next)")
SCRIPTED_LINKS = (
    "a:is([href='#'], [href='#!'], [href=''], [href^='javascript:' i], :not([href])), "
    "[onclick], [role=button]"
)
NEAR_LEVELS = 4

SEARCHING = re.compile(
    r"\b(?:search|find|look.?up|(?:re)?chercher?|suchen?|buscar|búsqueda|pesquisar?|(?:ri)?cerca"
    r"|zoek(?:en)?|szukaj)\b|検索",
    re.IGNORECASE,
)
FIELDS = "select, input:is(:not([type]), [type=text], [type=search], [type=date], [type=number])"
BUTTONS = "button, input:is([type=submit], [type=button], [type=image])"
NOT_FOR_SEARCH = "textarea, input:is([type=password], [type=email], [type=file])"


def has_pager(tree: LexborHTMLParser, elements: Elements, has_scripts: bool) -> bool:
    """Say whether a button or a scripted link seems to lead to more of the page's rows."""
    controls = elements["button"] + [n for n in elements["input"] if n.css_matches(BUTTONS)]
    if has_scripts:
        controls += tree.css(SCRIPTED_LINKS)
    else:  # Only a form can make a button do something.
        controls = [n for n in controls if any(each.tag == "form" for each in ancestors(n))]
    return any(map(_turns_pages, controls)) or any(map(_is_page_menu, elements["select"]))


def _is_page_menu(menu: LexborNode) -> bool:
    is_named = "pag" in f"{menu.attrs.get('name')} {_names(menu)}".lower()
    return is_named and re.findall(r"\d+", " ".join(n.text() for n in menu.css("option")))[:2] == [
        "1",
        "2",
    ]


def _turns_pages(control: LexborNode) -> bool:
    given = control.attributes
    if "disabled" in given:
        return False
    if POSTBACK.search(f"{given.get('href')} {given.get('onclick')}"):
        return True
    text = control.text().strip()
    labels = [text, *(given.get(n) for n in ("value", "aria-label", "title"))]
    is_next = any(
        NEXT_LABEL.match(NOT_LABEL.sub(" ", each[:80].lower()).strip()) for each in labels if each
    )
    if not (is_next or text == "2" or (len(text) == 1 and text in ARROWS)):
        return False
    names = " ".join(map(_names, [control, *islice(ancestors(control), NEAR_LEVELS)]))
    return not OTHER_WIDGET.search(names) and (is_next or bool(PAGER_NAME.search(names)))


def has_search_form(elements: Elements) -> bool:
    """Say whether the page is there for a search form, and does not merely have a search box."""
    for form in elements["form"]:
        fields = [node for node in form.css(FIELDS) if not _is_in_margin(node)]
        if not fields or form.css_first(NOT_FOR_SEARCH):
            continue
        buttons = " ".join(f"{n.text()} {n.attrs.get('value')}" for n in form.css(BUTTONS))
        is_for_this_page = len(fields) > 1 or not form.attrs.get("action")
        if is_for_this_page and SEARCHING.search(buttons):
            return True
        if any(SEARCHING.match(heading.text().strip()) for heading in elements["h1"]):
            return True
    return False


def _is_in_margin(node: LexborNode) -> bool:
    for each in ancestors(node):
        if each.tag in ("main", "body"):
            break
        names = _names(each)
        is_named = CLUTTER_NAME.search(names) or "header" in names
        if is_named or each.tag in ("header", "nav", "footer", "aside", "dialog"):
            return True
    return False


def _names(node: LexborNode) -> str:
    given = node.attributes if node.is_element_node else {}
    return " ".join(given.get(name) or "" for name in ("id", "class", "aria-label")).lower()
