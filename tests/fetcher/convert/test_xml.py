from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.failures import FetchError
from hushfind.structure.sections import sections

# For each schema: the document around its sections, and a section.
STATUTES = {
    "akoma-ntoso": (
        '<akomaNtoso xmlns="urn:akn"><act><meta><FRBRthis value="/akn/1"/></meta><preface><p>'
        "<docTitle>Otter Act</docTitle></p></preface><body><part><num>1</num><heading>General"
        "</heading>{}</part></body></act></akomaNtoso>",
        "<section><num>{n}</num><heading>{heading}</heading><subsection><num>(1)</num><content><p>"
        "No person shall <term>feed</term><authorialNote><p>Or water.</p></authorialNote> an"
        " ot<b>ter</b>.</p></content></subsection></section>",
    ),
    "uslm": (
        '<uscDoc xmlns:dc="urn:dc"><meta><dc:title>Otter Act</dc:title></meta><main><title>'
        "<num>Title 9—</num><heading>OTTERS</heading>{}</title></main></uscDoc>",
        '<section><num value="{n}">§\u202f{n}.</num><heading> {heading}</heading><subsection><num>'
        "(a)</num><content>No person shall <ref>feed</ref> an otter.</content></subsection>"
        "</section>",
    ),
    "lims": (
        "<Statute><Identification><LongTitle>An Act about otters</LongTitle><ShortTitle>Otter Act"
        '</ShortTitle></Identification><Body><Heading level="1"><Label>PART 1</Label><TitleText>'
        "General</TitleText></Heading>{}</Body></Statute>",
        "<Section><MarginalNote>{heading}</MarginalNote><Label>{n}</Label><Text>No person shall"
        " <DefinedTermEn>feed</DefinedTermEn> an otter.</Text></Section>",
    ),
    "gesetze-im-internet": (
        '<!DOCTYPE dokumente SYSTEM "gii-norm.dtd"><dokumente><norm><metadaten><jurabk>OttG'
        "</jurabk>"
        "<langue>Otter Act</langue></metadaten></norm>{}</dokumente>",
        '<norm doknr="B{n}"><metadaten><jurabk>OttG</jurabk><enbez>§ {n}</enbez><titel>{heading}'
        "</titel></metadaten><textdaten><text><Content><P>(1) No person shall feed an otter.</P>"
        "</Content></text></textdaten></norm>",
    ),
    "clml": (
        "<Legislation><Title>Otter Act</Title><Body>{}</Body></Legislation>",
        "<P1group><Title>{heading}</Title><P1><Pnumber>{n}</Pnumber><P1para><P2><Pnumber>1"
        "</Pnumber>"
        "<Text>No person shall feed an otter.</Text></P2></P1para></P1></P1group>",
    ),
    "jats": (
        "<article><front><article-title>Otter <italic>Act</italic></article-title></front><body>{}"
        "</body></article>",
        "<sec><label>{n}.</label><title>{heading}</title>"
        "<p>No person shall&nbsp;feed an otter.</p></sec>",
    ),
    "docbook": (
        "<book><info><title>Otter Act</title></info>{}</book>",
        "<sect1><title>{n}. {heading}</title><para>No person <emphasis>shall</emphasis>\n feed an"
        " otter.</para></sect1>",
    ),
    "numbers-in-attributes": (
        "<statute><name>Otter Act</name>{}</statute>",
        '<section id="{n}"><title>{heading}</title>No person shall feed an otter.</section>',
    ),
    "unknown": (
        '<law title="Otter Act">{}</law>',
        '<provision number="{n}" title="{heading}">No person <must>shall</must> feed an otter.'
        "</provision>",
    ),
}


def read(content, name="a.xml", content_type=""):
    data = content.encode() if isinstance(content, str) else content
    return convert(SourceFile(f"https://docs.example/{name}", content_type, data))


@pytest.mark.parametrize("schema", STATUTES)
def test_a_statute_has_its_title_phrases_and_sections(schema):
    whole, section = STATUTES[schema]
    headings = ["Purpose", "Scope", "Permits", "Fees", "Feeding", "Appeals"]
    body = "".join(section.format(n=n, heading=each) for n, each in enumerate(headings, 1))
    document = read(whole.format(body), "download", "application/octet-stream").document
    assert document.title.removesuffix(" (OttG)") == "Otter Act"
    (fifth,) = (each for each in sections(document) if each.label == "5")
    assert (fifth.heading, fifth.is_cited) == ("Feeding", True)
    text = "\n".join(document.text.split("\n")[fifth.first : fifth.end])
    assert text.count("No person shall feed an otter.") == 1


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<r><a>Ann</a><b2>Lee</b2></r>", "Ann\nLee"),
        (
            "<r>By <given>Ann</given><family>Lee</family>, s. 58<sup>4</sup></r>",
            "By Ann Lee, s. 58 4",
        ),
        ('<list><entity id="7" name="Acme &amp; Co"/></list>', "name: Acme & Co"),
        ("<r>R&D &unknown; comit&eacute;</r>", "R&D &unknown; comité"),
        ("<r><![CDATA[<p>Fees</p><p>A & B</p>]]></r>", "Fees A & B"),
        ('<!DOCTYPE r [<!ENTITY act "Otter Act">]><r>The &act;</r>', "The Otter Act"),
        (
            "<table><tr><td>Fee</td><td>5</td></tr><tr><td>Fine</td><td>9</td></tr></table>",
            "Fee\t5\nFine\t9",
        ),
        (
            '<svg><style>a{}</style><text><tspan x="0">No</tspan><tspan x="0">entry</tspan>'
            "</text></svg>",
            "No entry",
        ),
        (
            "<wordDocument><p><r><t>Ot</t></r><r><rPr><b/></rPr><t>ter</t></r></p></wordDocument>",
            "Otter",
        ),
    ],
)
def test_words_are_neither_glued_nor_split(markup, text):
    assert read(markup).document.text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_used(encoding):
    markup = f'<?xml version="1.0" encoding="{encoding}"?><r>comité</r>'
    assert read(markup.encode(encoding), "get", "text/html").document.text == "comité"


@pytest.mark.parametrize(
    "markup",
    ["<r><a>first</b></r><r>last", "<r>first" + "<a>" * 5000 + "last" + "</a>" * 5000 + "</r>"],
    ids=["mismatched", "deep"],
)
def test_broken_xml_keeps_its_words_and_is_named(markup):
    conversion = read(markup)
    assert (conversion.document.text, conversion.note.reason) == ("first last", "malformed-xml")


def test_entities_neither_read_files_nor_multiply(tmp_path):
    (other := tmp_path / "other.txt").write_text("otters")
    entities = f'<!ENTITY file SYSTEM "{other.as_uri()}"><!ENTITY e0 "ha">' + "".join(
        f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)
    )
    for used in ("&file;", "&e9;"):
        text = read(f"<!DOCTYPE r [{entities}]><r>Fees {used}</r>").document.text
        assert text.endswith(f"Fees {used}")


@pytest.mark.parametrize(
    "doctype",
    ['<!DOCTYPE r SYSTEM "{}">', '<!DOCTYPE r [<!ENTITY % more SYSTEM "{}"> %more;]>'],
)
def test_a_dtd_is_not_loaded(tmp_path, doctype):
    (dtd := tmp_path / "r.dtd").write_text("Loading this would be an error.")
    conversion = read(f"{doctype.format(dtd.as_uri())}<r>Fees</r>")
    assert (conversion.document.text, conversion.note) == ("Fees", None)


def epub(extra=(), mimetype=True):
    parts = {"mimetype": "application/epub+zip"} if mimetype else {}
    parts |= {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": '<package xmlns:dc="urn:dc"><dc:title>Otter Law</dc:title><dc:creator>Ann'
        "</dc:creator><dc:language>fr</dc:language><dc:date>2024-03-25</dc:date>"
        '<item id="a" href="a%20b.xhtml"/><item id="z" href="z.xhtml"/>'
        '<item id="n" href="toc.ncx"/>'
        '<itemref idref="z"/><itemref idref="a"/></package>',
        "OPS/toc.ncx": '<ncx><navPoint><text>Fines</text><content src="a%20b.xhtml"/>'
        "</navPoint></ncx>",
        "OPS/a b.xhtml": "<html><head><title/></head><body><p>Le comité.</p></body></html>",
        "OPS/z.xhtml": "<html><body><h1>Fees</h1><p>Pay them.</p></body></html>",
        **dict(extra),
    }
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def encrypting(part):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{part}"/></encryption>'}


@pytest.mark.parametrize(
    "book", [epub(), epub(mimetype=False), epub(encrypting("OPS/font.otf"))], ids=range(3)
)
def test_a_book_is_read_in_the_order_of_its_spine(book):
    document = read(book, "download").document
    assert document.text == "Fees\nPay them.\nFines\nLe comité."
    assert [each.line for each in document.headings] == [0, 2]
    assert (document.title, document.author, document.type) == ("Otter Law", "Ann", "epub")
    assert (document.language, document.published) == ("fr", date(2024, 3, 25))


def test_a_book_with_drm_is_named():
    with pytest.raises(FetchError, match="DRM"):
        read(epub(encrypting("OPS/z.xhtml")))
