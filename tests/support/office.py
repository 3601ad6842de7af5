"""Small Office files made to order."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(parts):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def relations(**targets):
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{entries}</Relationships>'


def docx(body, **parts):
    """Return a Word file. Each keyword is a further part, such as `header` or `numbering`."""
    space = f'xmlns:w="{OOXML}/wordprocessingml/2006/main"'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(**{kind: f"{kind}.xml" for kind in parts}),
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            **{f"word/{k}.xml": f"<w:{k} {space}>{xml}</w:{k}>" for k, xml in parts.items()},
        }
    )


def pptx(shapes, link=""):
    """Return a presentation of one slide, on which `r:id="hyperlink"` leads to the link."""
    spaces = (
        f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
        f'xmlns:r="{RELATIONS}"'
    )
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="ppt/presentation.xml"),
            "ppt/_rels/presentation.xml.rels": relations(slide="a.xml"),
            "ppt/_rels/a.xml.rels": relations(hyperlink=link),
            "ppt/presentation.xml": f'<p:presentation {spaces}><p:sldIdLst><p:sldId r:id="slide"/>'
            "</p:sldIdLst></p:presentation>",
            "ppt/a.xml": f"<p:sld {spaces}>{shapes}</p:sld>",
        }
    )


def xlsx(rows, after="", link=""):
    """Return a workbook of one sheet, in which style 1 is a date and style 2 is struck."""
    spaces = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": relations(worksheet="/xl/a.xml", styles="styles.xml"),
            "xl/workbook.xml": f'<workbook {spaces}><sheets><sheet name="Fees" r:id="worksheet"/>'
            "</sheets></workbook>",
            "xl/_rels/a.xml.rels": relations(hyperlink=link) if link else relations(),
            "xl/styles.xml": f"<styleSheet {spaces}><fonts><font/><font><strike/></font></fonts>"
            '<cellXfs><xf/><xf numFmtId="15"/><xf fontId="1"/></cellXfs></styleSheet>',
            "xl/a.xml": f"<worksheet {spaces}><sheetData>{rows}</sheetData>{after}</worksheet>",
        }
    )


def open_document(kind, body, parts=()):
    """Return an OpenDocument file, in which the text style `struck` is so."""
    names = ("office", "text", "table", "presentation", "style")
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in names)
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f'<office:document-content {spaces} xmlns:draw="{ODF}:drawing:1.0" '
            'xmlns:xlink="http://www.w3.org/1999/xlink"><office:automatic-styles>'
            '<style:style style:name="struck" style:family="text"><style:text-properties '
            'style:text-line-through-style="solid"/></style:style></office:automatic-styles>'
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
            "</office:document-content>",
            **dict(parts),
        }
    )
