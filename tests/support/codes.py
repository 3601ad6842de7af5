"""Small made-up laws of several systems, and a manual, with look-ups of their provisions."""

from hushfind.wire.documents import PushedDocument
from tests.support.acts import act

_TEXTS = {
    "act": ("Harbour Dues (Small Craft) and Moorings Act", act(120).text),
    "rules": ("Harbour Dues (Small Craft) and Moorings Act Regulations", act(130, seed=1).text),
    "guide": (
        "Notes on moorings",
        "See section 45 and s. 45(2) of the Harbour Dues (Small Craft) and Moorings Act. " * 9
        + "Water is piped to each berth. It is piped from the town, and piped back. Section 777.",
    ),
    "order": (
        "Order Amending Schedule 2 to the Ferries Act",
        "1 The fares are raised.\n2 This Order comes into force today.",
    ),
    "ferries": (
        "An Act respecting boats that cross rivers",
        "Short title\n1 This Act may be cited as the Ferries Act.\nLicence\n2 A ferry needs one.\n"
        "3 to 6 [Repealed]\nLights\n7 A ferry shows two.\nSCHEDULE 1\nRoutes\n1 The north route.\n"
        "2 The south route.\nSCHEDULE 2\nFares\n1 A walker pays one coin.\n2 A rider pays two.",
    ),
    "us": (
        "Title 61 - Lighthouses",
        "§ 101. Definitions\nA keeper tends a lamp.\n§ 102. Duties of keepers\n"
        "(a) A keeper shall trim the wick.\n(b) A keeper shall keep a log.\n"
        "§ 103. Pay\nA keeper is paid monthly.",
    ),
    "eu": (
        "Regulation (EU) 2031/77 on bees (General Hive Protection Regulation) (Text with EEA "
        "relevance)",
        "Article 1\nSubject matter\nThis Regulation protects hives.\nArticle 2\nMoving hives\n"
        "1. A hive may be moved where:\n(a) it is night;\n(b) the bees are calm.\n"
        "2. The keeper shall give notice.\nArticle 3\nEntry into force\nIt applies at once.",
    ),
    "de": (
        "Gesetz über Deiche (Bundesdeichschutzgesetz - BDeichG)",
        "§ 1 Zweck\nDeiche schützen das Land.\n§ 2 Pflege\n(1) Der Deich wird gemäht.\n"
        "(2) Schafe dürfen weiden.\n§ 2a Wege\nWege bleiben frei.\n§ 3 Kosten\nDas Land zahlt.",
    ),
    "fr": (
        "Code des écluses",
        "Article L123-1\nUne écluse a deux portes.\nArticle L123-2\nL'éclusier ouvre les portes.\n"
        "Article L123-3\nLe passage est gratuit.\nArticle L123-4\nLa nuit, elle est fermée.",
    ),
    "treaty": (
        "Treaty on Buoys",
        "Article I\nBuoys are red.\nArticle II\nThey float.\nArticle III\nThey are lit.\n"
        "Article IV\nA Party may withdraw.",
    ),
    "charter": (
        "Charter of the Isles",
        "Article I\nSection 1. A council sits.\nSection 2. It votes.\n"
        "Article II\nSection 1. A warden serves.\nSection 2. She commands.",
    ),
    "standard": (
        "XSO/XEC 9917:2031 Ropes - Requirements",
        "1 Scope\nIt covers ropes.\n2 Tests\n2.1 Load\nPull hard.\n2.2 Wear\nLook for:\n"
        "a) frays;\nb) kinks.\nAnnex A (informative) Knots\nA.1 Bends\nTie.\nA.2 Hitches\nLoop.",
    ),
    "manual": (
        "Bilge Pump Service Manual | Acme",
        "1 Safety\nWear gloves.\n2 Parts\nCount them.\n3 Care\n3.1 Daily\nWipe the case.\n"
        "3.2 Yearly\n3.2.1 Seals\nChange both seals.\n3.2.2 Hoses\nRinse the hoses.",
    ),
}
CODES = [
    PushedDocument(url=f"https://codes.example/{name}", title=title, text=text)
    for name, (title, text) in _TEXTS.items()
]

# A query, the document that must lead, its label there, and what its snippet starts with.
LOOK_UPS = [
    ("Harbour Dues (Small Craft) and Moorings Act s. 45(2)", "act", "45(2)", "Exception"),
    ("subsection 45 (1) of the Harbour Dues and Moorings Act", "act", "45(1)", "45 (1) The"),
    ("HDSCMA s45", "act", "45", "Duty to"),
    ("paragraph 118(1)(b) hdma", "act", "118(1)(b)", "(b) the"),
    ("H.D.M.A. s. 45(9)", "act", "45", "Duty to"),
    ("HDSCMAR section 45", "rules", "45", "Duty to"),
    ("moorings act section 99", "act", "99", "Duty to"),
    ("HDSCMA s. 77 exception", "act", "77", "Duty to"),
    ("site:codes.example/rules s. 7", "rules", "7", "Duty to"),
    ("Ferries Act s. 5", "ferries", "3 to 6", "3 to 6"),
    ("Ferries Act Schedule 2", "ferries", "Schedule 2", "SCHEDULE 2"),
    ("item 2 of Schedule 2 to the Ferries Act", "ferries", "Schedule 2, 2", "2 A rider"),
    ("61 U.S.C. § 102(b)", "us", "102(b)", "(b) A keeper shall keep"),
    ("61 USC 103", "us", "103", "§ 103"),
    ("Art. 2(1)(b) GHPR", "eu", "2(1)(b)", "(b) the bees"),
    ("Regulation 2031/77 article 3", "eu", "3", "Article 3"),
    ("§ 2 Abs. 2 Satz 1 BDeichG", "de", "2(2)", "(2) Schafe"),
    ("Bundesdeichschutzgesetz §2a", "de", "2a", "§ 2a"),
    ("l'article L. 123-4 du code des ecluses", "fr", "L123-4", "Article L123-4"),
    ("article L. 123-2", "fr", "L123-2", "Article L123-2"),
    ("code des écluses L. 123-3", "fr", "L123-3", "Article L123-3"),
    ("§ 2 II BDeichG", "de", "2(2)", "(2) Schafe"),
    ("Treaty on Buoys Article 4", "treaty", "IV", "Article IV"),
    ("GHPR Article III", "eu", "3", "Article 3"),
    ("Charter of the Isles art. 2, § 2", "charter", "Article II, 2", "Section 2. She"),
    ("XSO 9917 2.2 b)", "standard", "2.2(b)", "b) kinks"),
    ("XSO/XEC 9917:2031 A.2", "standard", "Annex A, A.2", "A.2 Hitches"),
    ("bilge pump manual clause 3.2.1", "manual", "3.2.1", "3.2.1 Seals"),
    ("Bilge Pump Service Manual 3.2.2", "manual", "3.2.2", "3.2.2 Hoses"),
]

# Typed text, and the label that it cites.
CITATIONS = {
    "Act s. 45(1)": "45(1)",
    "Act, S.45 (1) (a)": "45(1)(a)",
    "ss. 9.6(1.1) Act": "9.6(1.1)",
    "rule 3 of the Rules": "3",
    "Rules r. 3.02": "3.02",
    "Art. 6 Abs. 1 lit. f DSGVO": "6(1)(f)",
    "§ 5 Abs. 2 S. 1 Nr. 3 BDSG": "5(2)(3)",
    "article 6, paragraphe 1, point a) du RGPD": "6(1)(a)",
    "article premier de la loi": "1",
    "CGI art. 4 bis": "4 bis",
    "Constitution Article IV": "IV",
    "21 CFR 11.10(a)": "11.10(a)",
    "42 U.S.C. § 2000e-2": "2000e-2",
    "ISO 27001 clause A.5.1": "A.5.1",
    "Annex III AI Act": "Annex III",
    "Act Schedule 2, s. 4": "Schedule 2, 4",
    "Act, 1999 subsection 5(1)": "5(1)",
    "Act Part 2 s. 4": "4",
    "Order under Section 5 of the Act s. 2": "2",
    "section 2 of the Order under Section 5 of the Act": "2",
    "women's 2020 games": None,
    "schedule a meeting": None,
    "six civil articles": None,
    "the 1990s 5 times": None,
    "Budget Act 2009": None,
}
