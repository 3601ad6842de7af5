import pytest

from hushfind.analysis.terms import fold
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from tests.support.office import docx, open_document


def text_of(name, content):
    content = content.encode() if isinstance(content, str) else content
    return convert(SourceFile(f"https://site.test/{name}", "", content)).document.text


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("markup", "text", "searched"),
    [
        ("section 58<sup>4</sup> of it", "section 58 ⁴ of it", "section 58 of it"),
        ("section 10<sup>4</sup> of it", "section 10 ⁴ of it", "section 10 of it"),
        ("due<sup><a href=#n>[12]</a></sup> care", "due ⁽¹²⁾ care", "due care"),
        ("plan b<a href=#n><sup>2</sup></a> fails", "plan b ² fails", "plan b fails"),
        ("fees<sup>a</sup> of<sup>3-5</sup> banks", "fees ᵃ of ³⁻⁵ banks", "fees of banks"),
        ("58<span style='vertical-align: super'>4</span> of", "58 ⁴ of", "58 of"),
        ("58<a href=#_ftn1>[1]</a> of", "58 ⁽¹⁾ of", "58 of"),
        ("58<sup><a href=#n><span class=wb-inv>Footnote </span>1</a></sup> a", "58 ¹ a", "58 a"),
        ("58<sup><a href=#n>[footnote 6]</a></sup> of", "58 ⁽⁶⁾ of", "58 of"),
        ("58<a href=#n> (<span class=oj-note-tag>2</span>)</a> of", "58 ⁽²⁾ of", "58 of"),
        ("section 58⁴ of", "section 58⁴ of", "section 58 of"),
        ("5 m<sup>2</sup> of 10<sup>6</sup>", "5 m² of 10^6", "5 m2 of 10^6"),
        ("le 1<sup>er</sup>, 2<sup>nd</sup> n<sup>o</sup>", "le 1er, 2nd no", "le 1er, 2nd no"),
        ("Art. 5<sup>bis</sup> a", "Art. 5 bis a", "art. 5 bis a"),
        ("<sup>2</sup>A bank", "2 A bank", "2 a bank"),
        ("1ᵉʳ ²³⁵U", "1ᵉʳ ²³⁵U", "1er 235u"),
    ],
)
def test_a_mark_is_shown_but_not_searched_and_other_raised_text_is_both(
    name, markup, text, searched
):
    assert text_of(name, markup) == text
    assert fold(text).split() == searched.split()


def word(raising, **parts):
    plain = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    raised = f"<w:r><w:rPr>{raising}</w:rPr><w:t>{{}}</w:t></w:r>".format
    runs = [plain("section 58"), raised(1), raised(4), plain(" of 5 m"), raised(2)]
    return docx(f"<w:p>{''.join(runs)}</w:p>", **parts)


SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'
NOTE_STYLE = f'<w:style w:type="character" w:styleId="Note"><w:rPr>{SUPERSCRIPT}</w:rPr></w:style>'
SPAN = '<text:span text:style-name="T1">{}</text:span>'.format
OPEN_STYLES = (
    '<s xmlns:style="s"><style:style style:name="T1" style:family="text">'
    '<style:text-properties style:text-position="super 58%"/></style:style></s>'
)
OFFICE_FILES = {
    "direct.docx": word(SUPERSCRIPT),
    "styled.docx": word('<w:rStyle w:val="Note"/>', styles=NOTE_STYLE),
    "a.odt": open_document(
        "text",
        f"<text:p>section 58{SPAN(14)} of 5 m{SPAN(2)}</text:p>",
        {"styles.xml": OPEN_STYLES},
    ),
    "a.rtf": rb"{\rtf1\ansi section 58{\super\fs16 14} of 5 m\super 2\nosupersub\par}",
}


@pytest.mark.parametrize("name", OFFICE_FILES)
def test_a_word_processor_s_superscripts_are_read_alike(name):
    assert text_of(name, OFFICE_FILES[name]) == "section 58 ¹⁴ of 5 m²"


def test_a_markdown_footnote_is_a_mark():
    text = text_of("a.md", "section 58[^4] of `[^4]`\n\n[^4]: Ibid.")
    assert text == "section 58 ⁴ of [^4]\n[^4] : Ibid."
