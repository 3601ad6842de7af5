"""What orders results beyond their words: static rank, copies, sites, dates, tabs and likeness."""

import pytest

from tests.support.prose import prose
from tests.support.shelf import SnapshotStore

PICTURE = {"thumbnail": "AAAA", "page": "https://docs.example/", "width": 400, "height": 300}
FEE = f"The otter fee is $250, due in thirty days.\n{prose(1)}\nRule 45-106 applies."


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


def test_a_print_view_and_a_pdf_collapse_under_one_result_that_lists_them(shelf):
    first, *rest = FEE.split("\n")
    paged = {"text": "\n".join([first, "Page 1 of 2", *rest, "2"]), "pages": [0, 2], "type": "pdf"}
    shelf.holds(A={"title": "Otter fee", "text": FEE}, B=f"Print this page\n{FEE}", C=paged)
    shelf.holds(D=f"An otter. {prose(2)}")

    result = shelf.search("otter")

    assert (shelf("otter"), result.total) == ("AD", 2)
    assert {(copy.url[-1], copy.type) for copy in result.hits[0].copies} == {
        ("B", "text"),
        ("C", "pdf"),
    }
    assert (shelf("otter type:pdf"), shelf('"print this page"')) == ("C", "B")
    assert shelf.search("otter type:pdf").hits[0].copies == []
    shelf.up.client.delete("https://docs.example/A")
    shelf.up.client.flush()
    assert [len(hit.copies) for hit in shelf.search("fee").hits] == [1]


def test_texts_whose_numbers_units_or_negations_differ_are_never_copies(shelf):
    edits = [("250", "520"), ("thirty", "sixty"), ("45-106", "45-107"), ("$250", "-$250")]
    edits += [("days", "years"), ("fee is", "fee is not"), ("fee is", "fee isn’t")]
    shelf.holds(A=FEE, **{n: FEE.replace(*edit) for n, edit in zip("BCDEOPQ", edits, strict=True)})
    shelf.holds(F={"title": "Notice 7", "text": FEE}, G={"title": "Notice 8", "text": FEE})

    ends = {"H": "$500", "I": "$900", "J": "12(1)(a)", "K": "12(1)(b)", "L": "5mg", "M": "5g"}
    ends |= {"R": "5 mg", "S": "5 g", "T": "5 %", "U": "€ 5", "V": "£ 5", "W": "5\nkm", "X": "5\nm"}
    shelf.holds(**{n: {"text": f"{FEE}\n{end}", "pages": [0]} for n, end in ends.items()})
    shelf.holds(N={"title": "45-106", "text": FEE})

    assert sorted(shelf("otter", limit=30)) == list("ABCDEFGHIJKLMNOPQRSTUVWX")


def test_pages_of_results_hold_each_group_of_copies_once(shelf):
    texts = {chr(0x41 + n): f"sea otter {prose(n % 13)}" for n in range(26)}
    shelf.holds(**texts)
    for query in ("otter", '"sea otter"'):
        pages = shelf(query) + shelf(query, offset=10)
        assert sorted(texts[name] for name in pages) == sorted(set(texts.values()))
        assert shelf.search(query).total == 13


def test_no_site_fills_the_first_page_while_others_have_good_answers(shelf):
    def at(host, name, uses):
        return {"url": f"https://{host}.example/{name}", "text": "otter " * uses + prose(name)}

    big = [at("big", f"{n}b", 9) for n in range(60)]
    shelf.up.push([*big, at("small", "s", 6), at("other", "o", 5), at("poor", "p", 1)])

    hosts = [hit.site[0] for hit in shelf.search("otter", limit=100).hits]

    assert "".join(hosts) == "b" * 8 + "so" + "b" * 52 + "p"
    assert shelf("otter") + shelf("otter", offset=10) == shelf("otter", limit=20)


def test_the_newer_of_two_equal_answers_leads_and_sorting_by_date_ignores_scores(shelf):
    def dated(day, text):
        return {"published": day, "text": f"{text} {prose(day)}"}

    shelf.holds(
        A=dated("2001-01-01", "otter kelp " * 5),
        B=dated("2019-01-01", "otter kelp"),
        C=dated("2024-01-01", "otter kelp"),
        D=dated("2025-01-01", "otter urchin"),
        E=dated(None, "otter kelp " * 9),
    )

    assert (shelf("otter kelp"), shelf("otter kelp sort:date")) == ("EACBD", "CBAED")
    assert shelf("otter sort:date", offset=1, limit=2) == "CB"


def test_thin_and_stuffed_pages_fall_back_and_a_table_does_not(shelf):
    rows = "\n".join(["Otter licence approved"] * 40)
    shelf.holds(A=f"An otter licence. {prose(1, length=60)}", B="otter licence cheap " * 40, C=rows)
    shelf.holds(D={"title": "About an otter licence", "text": "Loading"})

    flawed = {hit.url[-1] for hit in shelf.search("otter licence").hits if "flaw" in hit.parts}

    assert flawed == {"B", "D"}
    assert shelf("otter licence").index("A") < shelf("otter licence").index("B")


def test_a_stuffed_page_gives_no_key_phrase(shelf):
    shelf.holds(A="cheap otter licence, " * 40, B="A cheap otter ride is for you.\n" * 40)

    phrases = {hit.url[-1]: hit.keywords for hit in shelf.search("cheap").hits}

    assert phrases == {"A": [], "B": ["cheap otter ride"]}


def test_the_parts_of_a_score_add_up_and_name_what_counted(shelf):
    text = {"text": f"Otters\nAn otter eats kelp. {prose(1)}", "headings": [{"line": 0}]}
    shelf.holds(A=text | {"title": "Otter"}, B=f"kelp {prose(2)}")

    first, second = shelf.search("otter kelp").hits

    assert {"words", "title", "headings", "passage"} <= first.parts.keys()
    assert not {"title", "headings"} & second.parts.keys()
    assert first.score == sum(first.parts.values()) > second.score


def test_each_tab_shows_its_kind_and_images_show_nowhere_else(shelf):
    shelf.holds(
        A={"text": "otter otter", "article": True, "published": "2020-01-01"},
        B={"text": "otter and more", "article": True, "published": "2021-01-01", "video": True},
        C={"text": "otter", "article": True},
        D={"title": "An otter", "text": "", "picture": PICTURE | {"hash": "0123456789abcdef"}},
    )

    assert (shelf("otter in:news"), shelf("otter in:news sort:relevance")) == ("BA", "AB")
    assert (shelf("in:video"), shelf("otter in:images"), sorted(shelf("otter"))) == (
        "B",
        "D",
        list("ABC"),
    )
    assert shelf.search("in:images").hits[0].thumbnail.data == "data:image/webp;base64,AAAA"
    collection = shelf.up.client.collection()
    assert (collection.documents, collection.tabs) == (3, {"news": 2, "video": 1, "images": 1})


def test_a_resized_image_is_a_copy_and_one_that_looks_alike_is_similar(shelf):
    number = 0x5A3C96E1D2B4780F
    hashes = {"A": number, "B": number ^ 1, "C": number ^ 0x0F0F, "D": number ^ 0x3333333333333333}
    shelf.holds(
        **{
            n: {"text": n * 3, "picture": PICTURE | {"hash": f"{h:016x}"}}
            for n, h in hashes.items()
        }
    )

    (hit,) = shelf.search("aaa in:images").hits

    assert shelf.search("in:images").total == 3
    assert shelf(f"like:{hit.like} in:images") == "C"


def test_similar_documents_are_those_on_the_same_subject(shelf):
    shelf.holds(**{name: f"name{name} {prose(name, name in 'ABC' or name)}" for name in "ABCDEFGH"})

    (hit,) = shelf.search("nameA").hits

    assert sorted(shelf(f"like:{hit.like}")[:2]) == ["B", "C"]
    assert "A" not in shelf(f"like:{hit.like} the")
    assert shelf("like:0000000000000000") == shelf("like:ffffffffffffffff") == ""


def test_like_leaves_out_only_its_document_and_copies_and_outlasts_a_small_edit(shelf):
    shelf.holds(A=FEE, B=f"Print this page\n{FEE}", C=FEE.replace("250", "520"))
    like = f"like:{shelf.search('250 -print').hits[0].like}"

    assert shelf(like) == "C"
    shelf.holds(A=FEE.replace("250", "100"))
    assert sorted(shelf(like)) == ["B", "C"]
    shelf.up.client.delete("https://docs.example/A")
    shelf.up.client.flush()
    assert shelf(like) == ""


def test_keywords_are_the_phrases_that_a_text_keeps_returning_to(shelf):
    lines = [f"The Harbour Authority sets mooring fees for {prose(n, length=9)}" for n in range(8)]
    shelf.holds(
        A="\n".join([*lines, *["Of mooring fees, ask l’autorité portuaire."] * 5]), B="Short."
    )

    assert "mooring fees" in " ".join(shelf.search("harbour").hits[0].keywords)
    assert shelf.search("short").hits[0].keywords == []


def test_a_site_is_described_by_its_front_page(shelf):
    shelf.holds(**{"": {"title": "Otter Board", "description": "We license otters.", "text": "Hi"}})

    (site,) = shelf.up.client.collection().sites

    assert (site.url, site.title, site.description) == (
        "https://docs.example/",
        "Otter Board",
        "We license otters.",
    )


def test_a_sites_name_after_a_number_in_the_title_is_not_its_unit(shelf):
    text = f"Notice 7\n{FEE}"
    shelf.holds(A={"title": "Notice 7 | Harbour Office", "text": text}, B=text)

    assert [len(hit.copies) for hit in shelf.search("otter").hits] == [1]
