"""What elements' names usually mean, in schemas for laws, books and articles.

An element that is not named here is read by where it stands. Names are as `name_of` gives them.
"""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = _names("num label enum enbez gliederungsbez pnumber number sectno no.p no.parag nr n")
HEADINGS = _names(
    "heading title head header subject marginalnote titletext titel gliederungstitel titre hd"
    " crossheading bridgehead"
)
# These only wrap the number and heading of their parent.
HEADERS = _names("metadaten gliederungseinheit info titleblock scheduleformheading kop")
SECTIONS = _names("section article p1 p1group sec rule regulation norm")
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
    " blocklist ul ol li item listitem dl dd table informaltable tablewrap quotedblock"
    " quotedcontent quotedstructure blockquote programlisting"
)
NOTES = _names("footnote authorialnote fn note")
ROWS = _names("tr row tablerow")
TABLES = _names("table informaltable tgroup")
NOT_TEXT = _names("script style bindata binary binarydata rpr")
# In order of preference.
TITLES = (
    *("shorttitle", "doctitle", "langue", "articletitle", "instrumenttitle"),
    *("longtitle", "officialtitle", "title", "titel", "titre"),
)
# The roots of schemas whose attributes are for programs. Others may keep their data in them.
PROSE_ROOTS = _names(
    "akomantoso statute regulation bill uscdoc lawdoc plaw dokumente legislation article book"
    " chapter tei svg worddocument workbook package cfrdoc fedreg html"
)
CODED_ATTRIBUTES = _names("id eid class style href src idref ref lang version level align")
