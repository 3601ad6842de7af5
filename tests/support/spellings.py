"""A small collection to misspell and complete, with what each query should give in any client."""

import hashlib
import json
import zlib

COMMON = "The minister shall keep a register. " * 300
DEALERS = (
    "Virtual currency is property. Dealers in virtual currency must register with the centre. "
    "A dealer who holds virtual currency for a client keeps records of the virtual currency. "
    "The current rules cover every transfer, and the regulator may inspect those records. "
)
TEXTS = {
    "dealers": DEALERS * 2,
    "register": COMMON + "See section 45-106 and the regulations on a whistleblower.",
    "décret": "Le décret règle la réglementation.",
    "slip": "The minsiter wrote a report on resorting to os.path.join and sha256.",
    "many": " ".join(f"zo{a}{b}" for a in "bcdfghjkl" for b in "bcdfghjkl"),
}
DOCUMENTS = [
    {"url": f"https://law.example/{number}", "title": name, "text": text, "language": "en"}
    for number, (name, text) in enumerate(TEXTS.items())
]

# The query, its suggestion, what was corrected unasked, and the titles that it finds.
SEARCHES = [
    ("virtual currency", None, {}, {"dealers"}),
    (
        "Virtual curency -type:pdf",
        "Virtual currency -type:pdf",
        {"curency": "currency"},
        {"dealers"},
    ),
    ("+currnecy", "+currency", {"currnecy": "currency"}, {"dealers"}),
    ("propperyt", "property", {"propperyt": "property"}, {"dealers"}),
    ("decert", "décret", {"decert": "décret"}, {"décret"}),
    ("client-deeler", "client-dealer", {"deeler": "dealer"}, {"dealers"}),
    # The word finds something, so a far commoner one is only offered.
    ("minsiter", "minister", {}, {"slip"}),
    # Another form of a known word is shortened, and not corrected.
    ("reporting", "resorting", {}, {"slip"}),
    ("whistleblowers", None, {}, {"register"}),
    *((query, None, {}, set()) for query in ("45-107", "sha257", '"curency"', "site:curency")),
    ("property -curency", None, {}, {"dealers"}),
    ("qqqqqq", None, {}, set()),
    ("regul*", None, {}, {"dealers", "register"}),
    ("+regul* -whistle*", None, {}, {"dealers"}),
    ("RÉGL* OR os.pa*", None, {}, {"décret", "slip"}),
    ("qq*", None, {}, set()),
]
COMPLETIONS = {
    "curr": ["currency", "current", "current rules cover"],
    "type:pdf -DEC": ["type:pdf -décret"],
    "fees vir": ["fees virtual", "fees virtual currency"],
    "virtual ": ["virtual currency"],
    '"virtual curre': [f'"virtual curren{end}"' for end in ("cy", "t", "t rules cover")],
    "inspect the regul": [f"inspect the regulat{end}" for end in ("or", "ions")],
    "-vir": ["-virtual"],
    "l’os.pa": ["l’os.path", "l’os.path.join"],
    "zo": [f"zob{letter}" for letter in "bcdfghjk"],
    **{text: [] for text in ("", "c", "45-1", "site:cur", 'category:"a cur', "cur*", "cur" * 900)},
}


def _deflated(listing):
    return zlib.compress(json.dumps(listing).encode(), 1, -15)


_SOUND = {"whole": True, "shared": "00", "endings": "ab\ncd\n", "levels": "11"}
FORGERIES = {
    "not deflate": b"\xff" * 20,
    "no object": _deflated([]),
    "a level short": _deflated(_SOUND | {"levels": "1"}),
    "no digit": _deflated(_SOUND | {"shared": "0!"}),
    "an endless word": _deflated(_SOUND | {"endings": "a" * 1000 + "\nb\n"}),
    "a pair past the end": _deflated(_SOUND | {"pairs": [0, 2]}),
    "a bomb": _deflated(_SOUND | {"endings": "\n" * 9_000_000}),
}


def forge_vocabulary(proxy, content):
    """Have a proxy serve this as the vocabulary, under its right name."""
    name = hashlib.sha256(content).hexdigest()

    def instead(exchange):
        if exchange.path.endswith(name):
            return 200, [], content
        if "/snapshot?" not in exchange.path:
            return None
        manifest = json.loads(proxy.forward(exchange)[2])
        manifest["segments"][0]["vocabulary"] = {"name": name, "bytes": len(content)}
        return 200, [], json.dumps(manifest).encode()

    proxy.instead = instead


def outcome(result):
    """Return what `SEARCHES` lists, from a result as JSON."""
    corrected = {word["typed"]: word["text"] for word in result["words"] if word["corrected"]}
    return result["suggestion"], corrected, {hit["title"] for hit in result["hits"]}
