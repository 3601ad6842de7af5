"""Which of Tesseract's language packs a document is read with, and which it lacks."""

from collections.abc import Iterable

from hushfind.fetcher.failures import FetchError
from hushfind.wire.work import Failure

ENGLISH = "eng"

_PAIRS = """
    af:afr am:amh ar:ara az:aze be:bel bg:bul bn:ben bs:bos ca:cat cs:ces cy:cym da:dan de:deu
    el:ell en:eng es:spa et:est eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg gu:guj he:heb hi:hin
    hr:hrv hu:hun hy:hye id:ind is:isl it:ita ja:jpn ka:kat kk:kaz km:khm kn:kan ko:kor la:lat
    lb:ltz lo:lao lt:lit lv:lav mk:mkd ml:mal mn:mon mr:mar ms:msa mt:mlt my:mya nb:nor ne:nep
    nl:nld nn:nor no:nor pa:pan pl:pol pt:por ro:ron ru:rus si:sin sk:slk sl:slv sq:sqi sr:srp
    sv:swe sw:swa ta:tam te:tel th:tha tl:fil tr:tur uk:ukr ur:urd uz:uzb vi:vie zh:chi_sim
    sr-latn:srp_latn zh-hant:chi_tra zh-hk:chi_tra zh-mo:chi_tra zh-tw:chi_tra
"""
_PACKS = dict(pair.split(":") for pair in _PAIRS.split())
_SCRIPTS = """
    Arabic:ar Bengali:bn Cyrillic:ru Devanagari:hi Greek:el Han:zh Hangul:ko Hebrew:he Japanese:ja
    Korean:ko Tamil:ta Thai:th
"""
SCRIPT_LANGUAGES = dict(pair.split(":") for pair in _SCRIPTS.split())


def pack_for(tag: str) -> str:
    """Return the pack for a language tag. Most rarer languages go by their three-letter code."""
    language, *details = tag.lower().split("-")
    return _PACKS.get("-".join([language, *details[:1]])) or _PACKS.get(language, language)


class LanguagePacks:
    """One document's packs: those of its site's languages, or else those its text calls for."""

    def __init__(self, installed: set[str], languages: Iterable[str]) -> None:
        named = list(dict.fromkeys(map(pack_for, languages)))
        self._installed = installed
        self._may_adapt = not named
        self._missing = set(named) - installed
        self.chosen = [pack for pack in named if pack in installed] or self._english()
        if not self.chosen:
            raise _lacking(self._missing or {ENGLISH})

    def adapt(self, language: str | None) -> None:
        """Take up a language that a page has proved to be in."""
        if not (language and self._may_adapt) or (pack := pack_for(language)) in self.chosen:
            return
        if pack in self._installed:
            self.chosen = [pack, *self._english()]
        else:
            self._missing.add(pack)

    @property
    def note(self) -> Failure | None:
        return _lacking(self._missing).failure if self._missing else None

    def _english(self) -> list[str]:
        return [ENGLISH] if ENGLISH in self._installed else []


def _lacking(missing: set[str]) -> FetchError:
    packs = sorted(missing)
    packages = " ".join(f"tesseract-ocr-{pack.replace('_', '-')}" for pack in packs)
    return FetchError(
        "language-pack",
        f"OCR lacks the language pack {', '.join(packs)}, so words may be misread. Run "
        f"`sudo apt install {packages}` (macOS: `brew install tesseract-lang`) and recrawl.",
    )
