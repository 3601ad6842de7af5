"""A small invented collection with something for every part of the page to show."""

FILLER = "The board met and noted the minutes of the last meeting. " * 10

GUIDANCE = {
    "url": "https://regulator.example/guidance",
    "title": "Guidance on virtual currency",
    "text": "\n".join([*[FILLER] * 20, "Custody", "🙂 Dealers in virtual currency keep a ledger."]),
    "headings": [{"line": 20, "anchor": "custody"}],
    "author": "Ada Clerk",
    "published": "2024-03-05",
    "language": "en",
    "category": "Staff notices",
    "type": "html",
}
REPORT = {
    "url": "https://bank.example/report.pdf",
    "title": "Annual report",
    "text": "\n".join([*[FILLER] * 10, "Foreign currency reserves grew."]),
    "pages": [0, 5, 10],
    "published": "2019-11-30",
    "language": "en",
    "category": "Reports",
    "type": "pdf",
}
DECREE = {
    "url": "https://regulator.example/decret",
    "title": "Décret sur la monnaie",
    "text": "Le décret traduit currency par monnaie.",
    "language": "fr",
    "type": "html",
}
MARKUP = {
    "url": "https://bank.example/markup",
    "title": "<img src=x onerror=alert(1)> hostile",
    "text": "A hostile <script>alert(2)</script> page.",
    "author": "<b>Mallory</b>",
}
BULLETINS = [
    {"url": f"https://bank.example/bulletin/{n}", "title": f"Bulletin {n}", "text": "Rates held."}
    for n in range(23)
]
GLOSSARY_WORDS = [f"term{n}" for n in range(40)]
GLOSSARY = {
    "url": "https://regulator.example/glossary",
    "title": "Glossary",
    "text": "\n".join([" ".join(GLOSSARY_WORDS), *[FILLER] * 4000]),
}
DOCUMENTS = [GUIDANCE, REPORT, DECREE, MARKUP, GLOSSARY, *BULLETINS]

# Every pair of the phrase is in every circular, so only its card shows whether the phrase is.
PHRASE = '"harbour dues waived"'
CIRCULARS = [
    {
        "url": f"https://port.example/circular/{n}",
        "title": f"Circular {n}",
        "text": f"Harbour dues {'waived' if n % 10 == 0 else 'stand'}. Other dues waived. "
        + " ".join(f"berth{n}x{berth}" for berth in range(300)),
    }
    for n in range(40)
]
