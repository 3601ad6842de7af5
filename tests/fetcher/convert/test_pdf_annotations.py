"""A PDF's form values and comments."""

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf.reading import convert_pdf
from hushfind.hub.history.comparison import compare
from tests.support.pdfs import PdfMaker, pages_with, pdf_string

TICK = "/FT/Btn/AP<</N<</{0} 3 0 R/Off 3 0 R>>>>/V/{1}/AS/{1}".format
FIELDS = [
    ("/FT/Tx/T(f1)/V{}", "200 696 400 712"),
    ("/FT/Tx/T(f2)/V(12 Quay Street)", "72 630 400 650"),
    (
        "/FT/Ch/Ff 131072/T(f3)/TU(Province)/Opt[[(QC)(Quebec)][(ON)(Ontario)]]/V(ON)",
        "72 500 200 516",
    ),
    ("/T(f4)" + TICK("Yes", "Yes"), "72 448 84 460"),
    ("/T(f5)" + TICK("Yes", "Off"), "250 448 262 460"),
    ("/FT/Tx/T(empty)", "72 400 200 416"),
    ("/FT/Tx/Ff 8192/T(pin)/V(hunter2)", "72 300 200 316"),
]


def convert(data):
    return convert_pdf(SourceFile("https://files.example/a.pdf", "", data))


def form(applicant, is_listed=True):
    maker = PdfMaker()
    widgets = " ".join(
        maker.add_object(
            f"/Subtype/Widget/Rect[{box}]" + entries.replace("{}", pdf_string(applicant))
        )
        for entries, box in FIELDS
    )
    labels = [(72, 700, "Name of applicant:"), (72, 654, "Address"), (90, 450, "Dealer")]
    maker.add_printed(
        *(maker.at(*label) for label in [*labels, (268, 450, "Adviser")]), annotations=widgets
    )
    return convert(maker.finish(catalogue=f"/AcroForm<</Fields[{widgets}]>>" * is_listed)).document


def notes(document):
    return [document.text.split("\n")[line] for line in document.notes]


def test_values_stand_with_their_labels():
    assert notes(form("Société Zénith")) == [
        "Name of applicant: Société Zénith",
        "Address: 12 Quay Street",
        "Province: Ontario",
        "☒ Dealer",
    ]


def test_fields_that_no_form_lists_are_read_too():
    assert {"Name of applicant: Acme", "☒ Dealer"} < set(notes(form("Acme", is_listed=False)))


def test_a_new_value_is_news():
    (hunk,) = compare(form("Acme"), form("Zenith"))

    assert (hunk.added, hunk.minor) == (["Name of applicant: Zenith"], None)


@pytest.mark.parametrize(
    "annotation",
    [
        "/Subtype/FreeText/DA(/Helv 10 Tf)/Contents(Stayed pending\\rappeal)",
        f"/Subtype/Text/Contents{pdf_string('Stayed pending appeal')}",
        "/Subtype/Highlight/RC(<body><p>Stayed <b>pending</b>&#32;appeal</p></body>)",
    ],
)
def test_boxes_and_comments_are_found_on_their_page(annotation):
    maker = PdfMaker()
    maker.add_page("Order")
    maker.add_page("The fine is due.", annotations=f"<<{annotation}/Rect[72 500 300 540]>>")

    assert pages_with("stayed pending appeal", convert(maker.finish()).document) == [2]


XFA = """<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">
<template xmlns="http://www.xfa.org/schema/xfa-template/3.3/"><subform name="form">
<draw><value><text>Report of exempt distribution</text></value></draw>
<field name="f1"><caption><value><text>Issuer:</text></value></caption></field>
</subform></template>
<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><form>
<f1>Zenith Mining</f1><logo xfa:contentType="image/png">iVBORw0KGgo</logo>
</form></xfa:data></xfa:datasets></xdp:xdp>"""


def xfa_form(*packets):
    maker = PdfMaker()
    maker.add_page("Please wait...")
    streams = "".join(f"(part){maker.add_object('', each.encode())}" for each in packets)
    return convert(maker.finish(catalogue=f"/NeedsRendering true/AcroForm<</XFA[{streams}]>>"))


def test_a_form_that_is_only_xml_is_read_or_else_named():
    whole, cut = xfa_form(XFA[:50], XFA[50:]), xfa_form(XFA[:200])

    assert notes(whole.document)[-1] == "Issuer: Zenith Mining"
    assert (whole.document.title, whole.note) == ("Report of exempt distribution", None)
    assert cut.note.reason == "xfa-form"


def test_attachments_and_files_pinned_to_a_page_are_inner_files():
    maker = PdfMaker()
    listed, pinned = (
        maker.add_object(f"/F(a)/UF{pdf_string(name)}/EF<</F {maker.add_object('', data)}>>")
        for name, data in (("Pièce A.txt", b"otters"), ("b.csv", b"a,b"))
    )
    maker.add_page("Cover", annotations=f"<</Subtype/FileAttachment/FS {pinned}/Rect[0 0 9 9]>>")

    conversion = convert(maker.finish(catalogue=f"/Names<</EmbeddedFiles<</Names[(a){listed}]>>>>"))

    files = [(each.name, each.open().read()) for each in conversion.inner]
    assert files == [("Pièce A.txt", b"otters"), ("b.csv", b"a,b")]
    assert conversion.document.text == "Cover"
