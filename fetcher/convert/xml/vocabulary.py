"""What elements' names usually mean, in schemas for laws, books and articles. All in lower case.

An element that is not named here is read by where it stands.
"""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = _names("num label enum enbez gliederungsbez pnumber number sectno no.p no.parag nr")
HEADINGS = _names(
    "heading title head header subject marginalnote titletext titel gliederungstitel titre hd"
    " crossheading bridgehead"
)
# These only wrap the number and heading of their parent.
HEADERS = _names("metadaten gliederungseinheit info titleblock scheduleformheading kop")
SECTIONS = _names("section article p1 p1group rule regulation norm")
SUBSECTIONS = _names("subsection p2 p3 p4 p5")
# A bare number of one of these is cited with the element's name.
CITED_BY_NAME = _names("part chapter division schedule annex appendix article")
# These may start or end within a word.
STYLES = _names(
    "b i u em strong span sub emphasis italic bold underline sc smallcaps inline hi e ht r t ins"
    " del font tspan"
)
BLOCKS = _names(
    "p para simpara paragraph subparagraph subsection section list itemizedlist orderedlist"
    " blocklist ul ol li item listitem list-item dl dd table informaltable table-wrap quotedblock"
    " quotedcontent quotedstructure blockquote programlisting"
)
NOTES = _names("footnote authorialnote fn note")
ROWS = _names("tr row table-row")
TABLES = _names("table informaltable tgroup")
NOT_TEXT = _names("script style bindata binary binary-data binarydata rpr")
# In order of preference.
TITLES = (
    *("shorttitle", "short-title", "doctitle", "langue", "article-title", "instrumenttitle"),
    *("longtitle", "official-title", "title", "titel", "titre"),
)
# The roots of schemas whose attributes are for programs. Others may keep their data in them.
PROSE_ROOTS = _names(
    "akomantoso statute regulation bill uscdoc lawdoc plaw dokumente legislation article book"
    " chapter tei svg worddocument workbook package cfrdoc fedreg html"
)
CODED_ATTRIBUTES = _names("id eid class style href src idref ref lang version level align")
