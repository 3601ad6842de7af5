"""An invented collection with images, news, video, near copies, a definition and a front page."""

import base64
import io
import random

from PIL import Image, ImageDraw

PROSE = (
    "Sea otters shelter in kelp forests along the coast, where wardens count them each spring. "
    "Kelp forests thrive when sea otters eat the urchins that graze on their stems. Volunteers "
    "record every sighting from boats, cliffs and beaches, and send their notebooks to the "
    "harbour office, which checks the tallies before printing a yearly survey for teachers. "
)


def page(path, title, text, **fields):
    url = f"https://otters.example/{path}"
    return {"url": url, "title": title, "text": text, "type": "html", "language": "en"} | fields


def image(name, title, colour, likeness):
    drawn, file = Image.new("RGB", (96, 72), colour), io.BytesIO()
    ImageDraw.Draw(drawn).ellipse((24, 24, 72, 52), fill="sienna")
    drawn.save(file, "WEBP")
    thumbnail = base64.b64encode(file.getvalue()).decode()
    picture = {"thumbnail": thumbnail, "hash": likeness, "page": SURVEY["url"]}
    return page(
        f"{name}.jpg", title, title, type="jpg", picture=picture | {"width": 4, "height": 3}
    )


def tide_tables(number):
    """Return a table with two copies, each too long to share a page of cards."""
    rng = random.Random(number)
    words = ("".join(rng.choices("bcdfghklmnprstvz", k=7)) for _ in range(250))
    text = f"Tide table {number}. {' '.join(words)}."
    forms = {"": "html", "/print": "html", ".pdf": "pdf"}
    return [page(f"tides/{number}{end}", "Tides", text, type=kind) for end, kind in forms.items()]


FRONT = page(
    "",
    "Home | Coastal Wildlife Trust",
    "Welcome to the trust.",
    description="We look after the animals of the <b>coast</b>.",
)
SURVEY = page("survey", "Otter survey", PROSE * 2, published="2021-05-01", category="Surveys")
SURVEY_PDF = SURVEY | {"url": "https://otters.example/survey.pdf", "type": "pdf"}
HABITAT = page(
    "habitat",
    "Habitat",
    PROSE + "Storms tear kelp forests loose in winter, and the drifting fronds feed the seabed.",
)
GLOSSARY = page(
    "glossary",
    "Glossary",
    "Terms\nIn this guide, holt means the den of an otter on a river bank.\n"
    "Pups stay with their mother for about a year after birth.",
    headings=[{"line": 0, "anchor": "terms"}],
)
OLD_NEWS = page(
    "news/otter", "Otter", "An otter met an otter.", article=True, published="2020-01-01"
)
NEW_NEWS = page(
    "news/pier", "Pier reopens", "An otter watched.", article=True, published="2024-06-01"
)
FILM = page("film", "Feeding time", "A film of an otter at lunch.", video=True)
DANCE = page("dance", "Dance", "The band played minuets.")
MINUTES = page("board", "Board", "The minutes were read.\n" * 600)
SHOP = {"url": "https://shop.example/", "title": "Shop", "text": "Our coastal home has a mug."}
FLOATING = image("floating", "Otter floating", "lightblue", "f0f0f0f0f0f0f0f0")
DOZING = image("dozing", "Otter dozing", "skyblue", "f0f0f0f0f0f0f0f1")
DOZING["picture"]["width"] = 6  # Of the same shape, it would be a repeat.
RUNNING = image("running", "Otter running", "darkseagreen", "0f1e2d3c4b5a6978")
TIDES = [table for number in range(10) for table in tide_tables(number)]
DOCUMENTS = [FRONT, SURVEY, SURVEY_PDF, HABITAT, GLOSSARY, OLD_NEWS, NEW_NEWS, FILM, SHOP]
DOCUMENTS += [DANCE, MINUTES, FLOATING, DOZING, RUNNING, *TIDES]
