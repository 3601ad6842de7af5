"""Laws, manuals and standards of several countries are divided as their readers would cite them."""

import random

import pytest

from hushfind.structure.layout import Layout
from hushfind.structure.sections import sections
from hushfind.wire.documents import Document


def document(text, **fields):
    """Make a document of lines apart by `|`, in which `#` marks a heading as in Markdown."""
    lines = text.split("|")
    levels = [len(line) - len(line.lstrip("#")) for line in lines]
    headings = [{"line": line, "level": level} for line, level in enumerate(levels) if level]
    return Document(text="\n".join(x.lstrip("#") for x in lines), headings=headings, **fields)


def labels(text, **fields):
    return "|".join(each.label for each in sections(document(text, **fields)) if each.label)


def cited(text):
    return [(each.label, each.heading) for each in sections(document(text)) if each.is_cited]


def lines_of(text, label):
    (found,) = (each for each in sections(document(text)) if each.label == label)
    return document(text).text.split("\n")[found.first : found.end]


def body(*numbers):
    return "|".join(f"{number} The Minister may act." for number in numbers)


SAMPLES = {
    "Canada": (
        "1 This Act applies.|2 (1) A person shall|(a) file; and|(b) pay|(i) a fee, or|(ii) a tax."
        "|(1.1) It is due.|(2) It is final.|2.1 A is B.|2.11 A is C.|2.2 A is D."
        "|3 to 8 [Repealed, 2001, c. 4]|*9 It starts today.",
        "1|2|2(1)|2(1)(a)|2(1)(b)|2(1)(b)(i)|2(1)(b)(ii)|2(1.1)|2(2)|2.1|2.11|2.2|3 to 8|9",
    ),
    "United Kingdom": (
        "PART 1|General|Citation|1.—(1) These are the Rules.|(2) They extend to Wales.|Fees"
        "|2. A fee is due.|2ZA. It may be waived.|3. It is final.|SCHEDULE 1|Forms"
        "|1. Use ink.|2. Sign it.",
        "Part 1|1|1(1)|1(2)|2|2ZA|3|Schedule 1|Schedule 1, 1|Schedule 1, 2",
    ),
    "United Kingdom, an act": (
        "#11 Duty|(1)A person must act.|(2)It is so.|#12 Power|It may.|#12A Limit|It may not.",
        "11|11(1)|11(2)|12|12A",
    ),
    "United States": (
        "SECTION 1. SHORT TITLE.|This is the Act.|SEC. 2. FINDINGS.|(a) In General.—It finds—"
        "|(1) one; and|(2) two, being—|(A) this; or|(B) that.|(b) Rule.—None.|Sec. 3. Funds.|None.",
        "1|2|2(a)|2(a)(1)|2(a)(2)|2(a)(2)(A)|2(a)(2)(B)|2(b)|3",
    ),
    "United States, regulations": (
        "§ 39.1 Purpose.|It is this.|§ 39.3 Definition.|It is that.|§ 39.13 Directives.|None.",
        "39.1|39.3|39.13",
    ),
    "United States, titles": (
        "TITLE I—FUNDS|Sec. 101. Sums.|Ten.|Sec. 102. Use.|Any.|TITLE II—END|Sec. 201. Date.|Now.",
        "Title I|101|102|Title II|201",
    ),
    "numbers that touch their titles": (
        "#PART IInterpretation|#PART 2Fees|#PARTS",
        "Part I|Part 2",
    ),
    "European Union": (
        "Whereas:|(1) Data matter.|(2) So do people.|CHAPTER I|General|Article 1|Subject"
        "|1. This lays down rules.|2. It protects:|(a) people;|(b) data.|3. It is free."
        "|4. It is whole.|Section 1|Rights|Article 2|Scope|It applies.|ANNEX I|List",
        "Chapter I|1|1(1)|1(2)|1(2)(a)|1(2)(b)|1(3)|1(4)|Chapter I, Section 1|2|Annex I",
    ),
    "France": (
        "Article premier|La loi s'applique.|Article 2|Sont visés :|1° Les uns ;|2° Les autres."
        "|Article 2 bis|Abrogé.|Article 3|Elle entre en vigueur.|Annexe I|Liste",
        "1|2|2(1)|2(2)|2 bis|3|Annexe I",
    ),
    "France, a code": (
        "Art. L. 121-2|Nul ne peut.|Art. L. 121-3|Il faut.|Article L121-3-1|Il suffit."
        "|Art. L. 122-1|Il est.",
        "L121-2|L121-3|L121-3-1|L122-1",
    ),
    "Germany": (
        "Abschnitt 1 Allgemeines|§ 1 Zweck|(1) Es gilt.|(2) Es gilt für|1. Bürger und|2. Vereine."
        "|§ 1a Begriffe|§ 5 Abs. 2 gilt nicht.|§§ 2 bis 4 (weggefallen)|§ 5 Ende|Es endet.",
        "Abschnitt 1|1|1(1)|1(2)|1(2)(1)|1(2)(2)|1a|2 bis 4|5",
    ),
    "Germany, articles": ("Artikel 5|Es gilt.|Artikel 5a|Es ruht.|Artikel 6|Es endet.", "5|5a|6"),
    "China": (
        "第一章 总则|第十一条 应当遵守。|（一）申请；|（二）登记。|第十二条 自公布之日起施行。",
        "第一章|11|11(1)|11(2)|12",
    ),
    "China, a standard": ("第 7.9 条 不宜超过。|第 7.10 条 应当设置。", "7.9|7.10"),
    "a standard": (
        "1 Scope|It covers pipes.|2 Terms|2.9 Pipe|A tube.|2.10 Valve|A tap.|2.10.1 Ball valve"
        "|A kind.|3 Tests|Do them.|Annex A (normative) Sizes|A.1 Small|Ten.|A.2 Large|Twenty.",
        "1|2|2.9|2.10|2.10.1|3|Annex A|Annex A, A.1|Annex A, A.2",
    ),
    "a constitution": (
        "Article I|Section 1. All powers are vested.|Section 2. The House is chosen."
        "|Article II|Section 1. A President serves.|Section 2. He commands.",
        "Article I|Article I, 1|Article I, 2|Article II|Article II, 1|Article II, 2",
    ),
    "a contract": (
        "Article 1 Terms|1.1 Words mean this.|1.2 Days are whole.|Article 2 Price|2.1 It is due.",
        "1|1.1|1.2|2|2.1",
    ),
    "a heading that names a schedule": (
        "Scope|1.1 It applies.|Schedule 2: Special Provisions|1.2 They apply.|1.3 They are few.",
        "1.1|1.2|1.3",
    ),
    "an appendix to a part": (
        "PART 1 Classes|1.1 There are nine.|1.2 They differ.|1.3 They last.|APPENDIX 1|Groups are "
        "lettered.|PART 2 Papers|2.1 Carry them.|2.2 Keep them.",
        "Part 1|1.1|1.2|1.3|Appendix 1|Part 2|2.1|2.2",
    ),
    "a division that is called a section": (
        "CHAPTER I General|1 It applies.|2 It is brief.|CHAPTER II Courts|SECTION I Offices"
        "|3 They open.|4 They close.",
        "Chapter I|1|2|Chapter II|Chapter II, Section I|3|4",
    ),
    "series that follow each other": (
        "Article L1-1|Un.|Article L1-2|Deux.|Article L1-3|Fin.|Article R1-1|Un.|Article R1-2|Deux.",
        "L1-1|L1-2|L1-3|R1-1|R1-2",
    ),
    "headings that run in": (
        "§ 10.1 Loans.|(a) Loans—notice—(1) Duty. (i) The lender gives it.|(ii) A broker may."
        "|(2) Fees. None is due.|§ 10.2 Rates.|They vary.",
        "10.1|10.1(a)|10.1(a)(1)|10.1(a)(1)(i)|10.1(a)(1)(ii)|10.1(a)(2)|10.2",
    ),
    "an excerpt": ("45 (1) Every person shall file.|(2) It is due.", "45|45(1)|45(2)"),
    "one article": ("#Article 6 Lawfulness|It is lawful.", "6"),
}


def test_unmarked_headings_are_found_over_a_repeal_below_a_part_and_in_quoted_passages():
    text = (
        "Title|1 It is.|Galleys|[Repealed, 2001, c. 26]|Fines|2 Pay.|PART 2 Ships|Engines|Fuel"
        "|3 Burn it.|RELATED PROVISIONS|— 2019, c. 18, s. 43|Old requests|43 They lapse."
    )
    found = {each.heading: each for each in sections(document(text))}

    assert found["Galleys"][:2] == (2, 4) and found["Fines"].parent is None
    assert found["Engines"][:2] == (7, 10) and found["Old requests"].first == 12


def test_the_points_of_a_headnote_do_not_own_the_judgment_below_them():
    points = "The court held as follows.|1. The claim fails.|2. Costs follow."

    assert labels(points) == "1|2"
    assert labels(points + "|The river runs south, and both states draw on it." * 500) == ""


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("{}. He appealed.", "paragraph"),
        ("[{}] He appealed.", "paragraph"),
        ("{}. (1) It applies.|(2) It ends.", "section"),
        ("{} Meaning of boat|(1) It floats.", "section"),
        ("Sec. {}. It applies.", "section"),
        ("RULE {}|It applies.", "Rule"),
        ("第{}条 应当设置。", "Article"),
    ],
)
def test_numbers_are_cited_by_the_word_that_suits_the_document(line, word):
    assert Layout(document("|".join(map(line.format, range(1, 25))))).cited_as == word


def test_a_schedule_is_headed_by_its_title_and_not_by_what_refers_to_it():
    assert cited("1 It is.|2 Pay.|SCHEDULE 1 (Section 2)|Fees|Ten coins.")[-1][1] == "Fees"


@pytest.mark.parametrize(("text", "expected"), SAMPLES.values(), ids=SAMPLES)
def test_provisions_are_labelled_as_they_are_cited(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    "stray",
    [
        "2019 Budget Act applies.",
        "500 Dollars are due.",
        "3 days are allowed.",
        "3 March 2020 is the day.",
        "3\tLead\t40",
        "Section 3 of the Act applies.",
        "Article 77 Is quoted here.",
        "42 U.S.C. § 1983 applies.",
        "3",
    ],
)
def test_a_stray_number_opens_nothing(stray):
    text = f"{body(1, 2)}|{stray}|{body(3, 4)}|{stray}"

    assert labels(text) == "1|2|3|4"
    assert lines_of(text, "2") == [body(2), stray]


@pytest.mark.parametrize(
    "text",
    [
        "2019 We opened.|2020 We grew.|2021 We moved.",
        "#404 Not Found|Try again.",
        "#5 Ways to Save|Walk.|#10 Tips for Spring|Plant.",
        "#Install|1. Open it.|2. Run it.|#Remove|1. Close it.|2. Delete it.|3. Restart.",
        "#Schedule|We meet on Monday.",
    ],
)
def test_a_page_without_provisions_has_no_labels(text):
    assert labels(text) == ""


def test_a_gap_is_bridged():
    assert labels(body(1, 2, 3, 40, 41, 42, 45)) == "1|2|3|40|41|42|45"


def test_a_table_of_contents_does_not_take_the_numbers():
    contents = "PART 1 General|1 Title|2 Fees|3 Fines|SCHEDULE 1 Forms"
    text = f"{contents}|Be it enacted.|PART 1 General|{body(1, 2, 3)}|SCHEDULE 1 Forms|Use ink."

    assert labels(text) == "Part 1|1|2|3|Schedule 1"
    assert lines_of(text, "1") == [body(1)]


def test_quoted_text_stays_in_the_provision_that_quotes_it():
    quoted = "2 The Act is amended by adding:|###Roll|54 A roll is kept.|55 It is public."
    text = f"##Amendments|{body(1)}|{quoted}|{body(3, 4)}"

    assert labels(text) == "1|2|3|4"
    assert len(lines_of(text, "2")) == 4


def test_passages_from_other_laws_do_not_continue_the_numbering():
    text = f"{body(1, 2)}|##Related|— 2020, c. 4, s. 3|{body(3)}|— 2020, c. 4, s. 4|{body(4)}"

    assert cited(text) == [("1", None), ("2", None), (None, "Related")]


def test_a_long_list_of_steps_does_not_take_the_numbers_of_a_manual():
    steps = "|".join(f"{number}. Turn the screw." for number in range(1, 30))

    assert cited(f"#1. Setup|{steps}|#2. Use|Press it.") == [("1", "Setup"), ("2", "Use")]


def test_a_provision_has_its_marginal_note_and_its_history_but_not_the_footer():
    text = "Title|1 It is.|2001, c. 4, s. 1|Fines|2 (1) Pay.|Time|(2) Soon.|Updated 2026-01-05"

    assert cited(text) == [("1", "Title"), ("2", "Fines")]
    assert lines_of(text, "1") == ["Title", "1 It is.", "2001, c. 4, s. 1"]
    assert lines_of(text, "2(1)") == ["2 (1) Pay."]
    assert lines_of(text, "2(2)") == ["Time", "(2) Soon."]


def test_a_label_that_every_marginal_note_has_is_not_part_of_the_heading():
    assert cited("Note: Title|1 It is.|Note: Fines|2 Pay.") == [("1", "Title"), ("2", "Fines")]


def test_a_notice_above_provisions_belongs_to_the_one_below():
    text = f"#General|Not in force.|{body(1, 2)}|Not in force.|{body(3)}"

    assert lines_of(text, "2") == [body(2)]
    assert lines_of(text, "3") == ["Not in force.", body(3)]


def test_a_marginal_note_that_names_a_schedule_opens_none():
    assert labels(f"{body(1)}|Schedule 3|{body(2, 3)}") == "1|2|3"


def test_a_title_that_names_a_schedule_opens_none():
    title = "Schedule 1 Chemicals Regulations"

    assert labels(f"{title}|{body(1, 2)}", title=title) == "1|2"


def test_the_parts_of_a_form_within_a_provision_do_not_restart_the_numbering():
    text = f"{body(1, 2, 3, 4)}|PART A|1 Name|PART B|1 Age|{body(5, 6)}"

    assert [label for label, _ in cited(text) if label.isdecimal()] == list("123456")


def test_the_lists_of_definitions_have_no_labels():
    text = "1 In this Act,|bank means|(a) this; or|(b) that.|fee means|(a) a sum.|2 It applies."

    assert labels(text) == "1|2"


def test_i_after_h_is_a_letter_unless_ii_follows():
    letters = "1 It is|" + "|".join(f"({letter}) so," for letter in "abcdefghi")

    assert labels(f"{letters}|(j) so.|{body(2)}").endswith("1(h)|1(i)|1(j)|2")
    assert labels(f"{letters}|(ii) so.|{body(2)}").endswith("1(h)|1(h)(i)|1(h)(ii)|2")


def test_list_markers_number_provisions_and_anchors_lead_to_them():
    lists = [
        {"items": [0, 3], "end": 4, "ordered": True, "markers": ["1.", "2."]},
        {"items": [1, 2], "end": 3, "ordered": True, "markers": ["a.", "b."]},
    ]
    anchors = [{"line": 0, "name": "dogs"}, {"line": 2, "name": "tags"}]
    found = sections(document("Dogs need|a lead;|a tag.|Cats roam.", lists=lists, anchors=anchors))

    assert [(each.label, each.anchor) for each in found] == [
        ("1", "dogs"),
        ("1(a)", "dogs"),
        ("1(b)", "tags"),
        ("2", None),
    ]


def test_headings_nest_by_level_and_a_part_is_not_cited():
    found = sections(document("#Guide|##3.1 Scope|Text.|###Notes|Text.|##3.2 Terms|Text."))

    assert [(each.first, each.end, each.parent, each.is_cited) for each in found] == [
        (0, 7, None, False),
        (1, 5, 0, True),
        (3, 5, 1, True),
        (5, 7, 0, True),
    ]


def test_any_mixture_of_lines_gives_a_tree():
    chance = random.Random(17)
    texts = [text for text, _ in SAMPLES.values()]
    extras = ["", "##Notes", "#Annex B", "Not in force.", "— 2020, c. 4, s. 3", "Seen 2026-01-05"]
    for _ in range(1500):
        lines = "|".join(chance.sample(texts, 2)).split("|")
        for _ in range(chance.randrange(8)):
            lines.insert(chance.randrange(len(lines)), chance.choice(lines + extras * 3))
        lines = ["#" * chance.choice([0] * 12 + [1, 2, 3]) + line for line in lines]
        found = sections(document("|".join(lines)))
        ends = {}

        assert [each.first for each in found] == sorted(each.first for each in found), lines
        for each in found:
            outer = (0, len(lines)) if each.parent is None else found[each.parent][:2]
            assert ends.get(each.parent, outer[0]) <= each.first < each.end <= outer[1], lines
            ends[each.parent] = each.end


def test_no_item_of_a_definition_is_taken_for_a_roman_numbered_part():
    items = [f"({letter}) a holder of an office;" for letter in "abcdefghij"]
    lines = ["1 This Act binds the Crown.", "2 (1) These definitions apply.", "official means"]
    lines += [*items, "(2) A deputy is an official.", "3 This Act ends in 2040."]

    found = sections(Document(text="\n".join(lines)))

    assert [each.label for each in found] == ["1", "2", "2(1)", "2(2)", "3"]
