"""The indexer finds what a document defines, in the forms that documents use."""

import pytest

from hushfind.analysis.terms import term_hash
from hushfind.hub.analysis.passages import passages
from hushfind.query.parser import parse
from hushfind.results.definitions import TAGS, definition_terms
from hushfind.wire.documents import Document

LISTED = "1 (1) In this Act, shell bank means a bank that\n(a) has no office; and\n(b) is foreign."
DATA = "(1) 'personal data' means any information on a person (‘data subject’);"
DONNEES = "1) «données personnelles», toute information sur une personne;"
ISO = "berth\nplace where a ship is moored"


def quotes(subject, text, title="", **more):
    (passage,) = passages("https://a.example/", Document(title=title, text=text, **more))
    term = definition_terms(parse(f"define {subject}").request)[0]
    rows = [row for row in passage.card.definitions if row[0] == term % TAGS]
    assert bool(rows) == (term in map(term_hash, passage.defined))
    return [text[start : start + length] for _, start, length in rows]


@pytest.mark.parametrize(
    ("subject", "before", "definition", "after"),
    [
        ("shell bank", "Interpretation\n", LISTED, "\n(2) Other rules apply."),
        ("levy", "tax means a duty;\n", "levy means a charge;", "\nfee means a price."),
        ("trustee", "", "(5) In subsections (2), (3) and (4), trustee includes a receiver.", ""),
        ("trustee", "", "trustee or licensed trustee means a person with a licence;", " (syndic)"),
        ("trustee", "", "trustee, in respect of a trust, means a company.", " (fiduciaire)"),
        ("bank", "", "bank has the same meaning as in section 2 of the Bank Act.", ""),
        ("tax year", "", "“Tax year”, for a trust, means the calendar year.", ""),
        ("vessel", "", '(3) The term "ship" or "vessel" includes every watercraft.', ""),
        ("owner's risk", "", "(b) The term “owner's risk” means any loss.", ""),
        ("personal data", "In this Regulation:\n", DATA, "\n(2) 'processing' means any use;"),
        ("données personnelles", "On entend par:\n", DONNEES, "\n2) «fichier», tout ensemble;"),
        ("l’émetteur", "", "L’émetteur désigne la personne qui émet.", ""),
        ("déchet", "", "Au sens du présent code, on entend par « déchet » tout résidu.", ""),
        ("navire", "", "« navire » : tout engin flottant qui navigue.", ""),
        (
            "banque étrangère",
            "Les définitions qui suivent s’appliquent à la présente loi.\n",
            "banque étrangère Entité constituée à l’étranger.",
            " (foreign bank)",
        ),
        ("Abfall", "", "(1) „Abfall“ bezeichnet jeden Stoff, der entsorgt wird.", ""),
        ("otter", "Read on. ", "An otter is a mammal.", " It swims."),
        ("iterator", "", "iterator\nAn object that gives a stream of data.", " It ends."),
        ("berth", "🙂\n", "Berth: the place where a ship is moored.", ""),
        ("t-SNE", "", "Neighbour embedding (t-SNE) is a way to draw data.", " It is slow."),
        ("t-SNE", "", "t-SNE [1] is a way to draw data.", ""),
        ("t-SNE", "We drew the data (t-SNE) and looked.", None, ""),
        ("New York", "Albany (New York) is a city.", None, ""),
        ("bank", "A foreign shell bank means trouble.", None, ""),
        ("bank", "Apply to the bank: it will tell you what to do.", None, ""),
        ("levy", "The levy is due in May.", None, ""),
        ("report", "The report includes a table.", None, ""),
        ("note", "Note: the office is closed on public holidays.", None, ""),
        ("exception", "Exception — ships of a foreign navy\n(2) It does not apply.", None, ""),
        ("electronic", "Send it by fax, or electronic means of any kind.", None, ""),
    ],
)
def test_a_definition_is_quoted_whole_and_a_mere_mention_is_not(subject, before, definition, after):
    found = quotes(subject, before + (definition or "") + after)

    assert found == ([definition] if definition else [])


@pytest.mark.parametrize(
    ("title", "count"),
    [("Glossary of boats", 1), ("Glossaries", 1), ("Définitions", 1), ("Boats", 0)],
)
def test_in_a_glossary_a_line_of_its_own_is_a_term(title, count):
    text = "Berth\nWhere a ship is moored at night."

    assert quotes("berth", text, title) == [text] * count


def test_a_standards_terms_are_those_of_its_clause_of_definitions():
    lines = ["3 Terms and definitions", "3.1", ISO, "3.2", "quay\nwall that ships are moored to"]
    text = "\n".join([*lines, "4 Loads", "4.1", "fender\nsee the table for its greatest load"])
    headings = [{"line": 0}, {"line": 7}]

    assert quotes("berth", text, headings=headings) == [ISO]
    assert quotes("fender", text, headings=headings) == []


def test_where_a_glossary_marks_its_terms_no_other_line_is_one():
    entries = ["2to3\nA tool that converts old code", "lambda\nan inline function, such as\npass"]
    text = "\n".join(
        [*entries, "See the tutorial for more of them.", "list\nA mutable sequence of items."]
    )
    glossary = {"title": "Glossary", "headings": [{"line": line} for line in (0, 2, 6)]}

    found = [len(quotes(term, text, **glossary)) for term in ("2to3", "lambda", "list", "pass")]

    assert found == [1, 1, 1, 0]
