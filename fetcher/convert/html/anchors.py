"""Anchor texts: link texts that describe their target, unlike "click here" or "next"."""

import re
from functools import lru_cache

from hushfind.wire.work import MAX_ANCHOR_LENGTH

_ADDRESS = re.compile(r"(?:https?://|www\.)\S*")
_SIZE = re.compile(r"\d[\d.,]*\s*(?:[kmg]i?[bo]|bytes|octets)\b")
_WORD = re.compile(r"[^\W\d_]+")
_CITATION = re.compile(r"\d[-./(]\d")
_GENERIC_WORD = re.compile(
    r"next|prev|previous|back|forward|up|top|first|last|older|newer|home|here|there|this|that|it"
    r"|the|a|an|to|of|for|in|on|as|and|click|tap|read|reading|learn|find|out|more|see|also|view|show"
    r"|continue|go|skip|jump|main|content|full|text|story|article|post|posts|page|pages|link"
    r"|permalink|details|download|pdf|opens|new|window|tab|version|p"
    r"|suivante?|précédente?|precedente?|retour|haut|début|fin|première|dernière|accueil|ici|là"
    r"|ce|cet|cette|ceci|le|la|les|l|d|de|du|au|à|en|cliquez|cliquer|lire|savoir|plus|suite|voir"
    r"|aussi|consulter|aller|passer|contenu|principal|texte|complet|lien|détails|télécharger"
    r"|téléchargez"
)


@lru_cache(maxsize=20_000)  # Every page of a site has much the same links.
def anchor(text: str) -> str | None:
    """Return a link's text in lower case and clipped, or None if it is generic or a URL."""
    text = " ".join(_ADDRESS.sub("", text.lower()).split())
    plain = _SIZE.sub("", text)
    if all(map(_GENERIC_WORD.fullmatch, _WORD.findall(plain))) and not _CITATION.search(plain):
        return None
    if len(text) > MAX_ANCHOR_LENGTH:
        text = text[: MAX_ANCHOR_LENGTH + 1].rsplit(" ", 1)[0][:MAX_ANCHOR_LENGTH]
    return text
