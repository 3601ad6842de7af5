"""Detects bot walls, soft 404s and maintenance notices, which are served in place of a page.

A wrong verdict loses a real page, so only what is unmistakable counts: a wall's own headers or
code, or a short page whose title or opening heading says nothing else. Walls are never evaded.
"""

import html
import re
from collections.abc import Mapping

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import Document

MAX_NOTICE_CHARACTERS = 1000
MAX_WALL_BYTES = 262_144
WALL_STATUSES = (401, 403, 405, 429, 503)
"""The error statuses whose body may be a bot wall."""

_WALL_HEADERS = {
    "cf-mitigated": "Cloudflare",
    "x-amzn-waf-action": "AWS WAF",
    "x-vercel-mitigated": "Vercel",
}
# The same firms put other scripts in the pages that they let through. Those are not listed.
_WALL_CODE = {
    "Cloudflare": r"_cf_chl_opt|cf-browser-verification|Attention Required! \| Cloudflare",
    "Akamai": r"errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net|[?&]bm-verify=|sec-if-cpt-container",
    "Imperva": r"_Incapsula_Resource\?(?:[CS]WUDNSAI|[^<>]{0,200}>\s*</script>\s*<body>\s*</body>)",
    "DataDome": r"captcha-delivery\.com/(?:[ci]\.js|captcha|interstitial)",
    "AWS WAF": r"window\.gokuProps",
    "Anubis": r'id="anubis_challenge"',
    "HUMAN": r'id="px-captcha"',
}
_WALL = re.compile(
    r"""
    (?:please\ )?(?:verify(?:ing)?|confirm|prove|making\ sure)\ (?:that\ )?you(?:\ are|\ re)
        \ (?:a\ )?(?:human|not\ a\ (?:ro)?bot)
    | are\ you\ (?:a\ )?(?:human|robot) | (?:human|bot)\ verification | robot\ check
    | checking\ your\ browser(?:\ before\ accessing\ .*)? | pardon\ our\ interruption
    | captcha\ required | please\ (?:complete|solve)\ the\ (?:captcha|security\ check)(?:\ to\ .*)?
    """,
    re.VERBOSE,
)
_NOT_FOUND = re.compile(
    r"""
    (?:(?:oops|sorry|error|erreur|fehler|errore|erro|fout|błąd|404)\ )*
    (?:
        (?:error|erreur|fehler|errore|erro|fout|błąd)\ 404 | 404\ error
        | (?:(?:page|file|document)\ )?not\ found
        | (?:th(?:e|is|at)\ )?(?:requested\ )?page
            (?:\ you(?:\ are|\ re|\ were)?\ (?:requested|looking\ for))?
            \ (?:(?:can\ ?not|can\ t|could\ not|couldn\ t)\ be\ found|was\ not\ found
                |does(?:\ not|n\ t)\ exist)
        | we\ (?:can\ ?not|can\ t|could\ not|couldn\ t)\ find\ th(?:e|is|at)\ page
        | page\ (?:introuvable|non\ trouvée) | cette\ page\ n\ existe\ pas
        | (?:die\ )?seite\ (?:wurde\ )?nicht\ gefunden
        | p[áa]gina\ (?:no\ encontrada|não\ encontrada|non\ trovata|niet\ gevonden)
        | nie\ znaleziono\ strony | stránka\ nenalezena | sivua\ ei\ löy(?:dy|tynyt)
        | sidan\ (?:hittades\ inte|kunde\ inte\ hittas) | siden\ ble[v]?\ ikke\ fun[dn]et
        | страница\ не\ найдена | η\ σελίδα\ δεν\ βρέθηκε
    )(?:\ (?:error\ )?404)?
    """,
    re.VERBOSE,
)
_MAINTENANCE = re.compile(
    r"""
    (?:sorry\ )?(?:(?:(?:the|this|our)\ )?(?:web)?site\ (?:is\ )?|we\ (?:are|re)\ )?
        (?:(?:currently|temporarily|briefly)\ )?
        (?:(?:down|offline|unavailable)\ for|under(?:going)?)\ (?:scheduled\ )?maintenance
    | (?:503\ )?service\ (?:temporarily\ )?unavailable | site\ en\ maintenance
    | (?:web)?seite\ im\ wartungsmodus | sitio\ en\ mantenimiento | sito\ in\ manutenzione
    | site\ em\ manutenção
    """,
    re.VERBOSE,
)
_REPEALED = re.compile(
    r"""\b(?:
        repealed | revoked | withdrawn | rescinded | annulled | abrogated
        | abrog(?:ée?s?|at[oaie]|ad[oa]s?) | révoquée?s? | derogad[oa]s? | revo[cg]a[dt][oa]s?
        | aufgehoben | weggefallen | widerrufen | außer\ kraft | ingetrokken | uchylon[aey]
        | zrušen[aoý]? | kumottu | upphävd | op[ph]+[eæ]vet | утратила?\ силу | καταργήθηκε
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_EXCUSE = re.compile(
    r"\b(?:err(?:or|eur|ore|o)|fehler|warning|exception|failed|invalid|denied|forbidden|expired"
    r"|unauthori[sz]ed|unavailable|no such|not (?:be )?(?:found|exist|available)|try again"
    r"|introuvable|nicht gefunden|no encontrado)\b",
    re.IGNORECASE,
)
_TITLE_PARTS = re.compile(r"\s[-|\u2013\u2014·»]\s")
_TITLE_OR_HEADING = re.compile(r"<(?:title|h1)\b[^<>]*>([^<]{1,200})<", re.IGNORECASE)
_WORD = re.compile(r"\w+")


def check_headers(status: int, headers: Mapping[str, str]) -> None:
    """Raise if a header shows that a bot wall answered. Names are in lower case."""
    for name, wall in _WALL_HEADERS.items():
        if name in headers:
            raise _blocked(wall)
    if status == 403 and "x-datadome" in headers:
        raise _blocked("DataDome")
    if status == 403 and headers.get("server") == "AkamaiGHost":
        raise _blocked("Akamai")


def check_error_body(body: bytes) -> None:
    """Raise if the body of an error is a wall."""
    markup = body.decode(errors="replace")
    _check_code(markup, "")
    if _says(_WALL, [html.unescape(each) for each in _TITLE_OR_HEADING.findall(markup)]):
        raise _blocked("a captcha")


def check_wall(source: SourceFile, document: Document | None) -> None:
    """Raise if a page that came as a success is a wall. One that redirects has no document."""
    if document and not _is_short_page(document):
        return
    markup = source.head(MAX_WALL_BYTES).decode(errors="replace")
    _check_code(markup, document.text if document else "")
    if document and _says(_WALL, _headlines(document)):
        raise _blocked("a captcha")


def check_soft_error(document: Document | None) -> None:
    """Raise if a page only says that it is missing or that its site is down. A repeal is news."""
    if not (document and _is_short_page(document)):
        return
    if _REPEALED.search(f"{document.title} {document.text}"):
        return
    headlines = _headlines(document)
    if _says(_NOT_FOUND, headlines):
        detail = "The server answered with a page that says it was not found. Check the address."
        raise FetchError("soft-404", detail)
    if _says(_MAINTENANCE, headlines):
        detail = "The site says that it is down for maintenance. If this goes on, ask its owner."
        raise FetchError("http-503", detail, retry=True)


def check_excuse(source: SourceFile, *, is_named_binary: bool) -> None:
    """Raise if a text that is served as a PDF or the like is a notice in the file's place."""
    if source.size > MAX_NOTICE_CHARACTERS:
        return
    text = " ".join(source.decode().split())
    if is_named_binary or _EXCUSE.search(text):
        detail = f"A short text came in place of the file: {text[:120]!r}. Check it in a browser."
        raise FetchError("wrong-content", detail)


def _is_short_page(document: Document) -> bool:
    return document.type == "html" and len(document.text) <= MAX_NOTICE_CHARACTERS


def _check_code(markup: str, shown: str) -> None:
    for wall, code in _WALL_CODE.items():
        # A page that shows the code is only talking about it.
        if re.search(code, markup) and not re.search(code, shown):
            raise _blocked(wall)


def _headlines(document: Document) -> list[str]:
    """Return the title, and the first line if that is a heading or all there is."""
    first, _, rest = document.text.partition("\n")
    opens = not rest or any(heading.line == 0 for heading in document.headings)
    return [document.title, first] if opens else [document.title]


def _says(notice: re.Pattern[str], headlines: list[str]) -> bool:
    parts = (part for each in headlines for part in _TITLE_PARTS.split(each.lower()))
    return any(notice.fullmatch(" ".join(_WORD.findall(part))) for part in parts)


def _blocked(wall: str) -> FetchError:
    detail = f"A bot wall ({wall}) turns crawlers away. Ask the site's owner to admit Hushfind."
    return FetchError("blocked", detail, retry=True)
