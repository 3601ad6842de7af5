"""A collection that counts as large, with common words and rare families, in two segments."""

import random
from contextlib import asynccontextmanager

from hushfind.hub.limits import Limits
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on

LIMITS = Limits(large_documents=100, min_base_passages=0)
STEMS = [f"{a}{b}lk" for a in "bcdfgh" for b in ("ra", "ro", "la", "lu")]
ENDINGS = ("s", "ed", "ing")
QUERIES = [
    *["the", "of the", "acts", "act otter", "+act otter", "otter -act", '"act" otter', "footer"],
    *["footer otter", "half", "half otter", "nearly", "nearly the", '"of the act"', '"the otter"'],
    *['otter -"of the"', 'the "of the"', '"the otter" OR act', "thes", "lapsed", "lapsed otter"],
    *[
        "the otter site:b.example",
        "actings",
        "agreed otter",
        "agre",
        '"the act of"',
        '"of the act of"',
        'otter -"the act of"',
        'otter /3 "the act"',
        "the /1 otter",
        "otter AND (title:the OR (half NOT nearly))",
    ],
]


def document(number):
    """`half` is common only with the recent documents, and `nearly` only with the removed ones."""
    rng = random.Random(number)
    plain = ["the", "of", "act", "acts"] * 60 + [f"w{n}" for n in range(300)]
    lines = [" ".join(rng.choices(plain, k=12)) for _ in range(30)]
    words = {
        "the otter": number % 9 == 0,
        "half": (number % 2 == 1 and number > 6) or number >= 200,
        "nearly": number < 102,
        "lapse lapses": number % 4 > 0,
        "lapsed": number == 0,
        "agreed": number % 10 < 4,
        "agre": number % 10 > 6,  # The stem of "agreed", with another stem of its own.
        "acting": number == 50,
        STEMS[number % 24] + ENDINGS[number // 24 % 3]: number < 72 or number >= 200,
    }
    lines.append(" ".join(["footer", *(word for word, is_there in words.items() if is_there)]))
    return PushedDocument(
        url=f"https://{'ab'[number % 2]}.example/{number}",
        title=" ".join(rng.sample(["the", "of", "act", "acts", "otter", "half", "w1", "w2"], 2)),
        text="\n".join(lines),
        pages=list(range(len(lines))),
    )


@asynccontextmanager
async def large_hub(folder):
    """Yield a hub whose base has lost three documents, beside a recent segment of eight."""
    async with hub_on(folder, limits=LIMITS, whole_cards_bytes=0) as hub:
        await hub.importer.store(list(map(document, range(200))))
        await hub.publisher.flush()
        gone = [document(n).model_copy(update={"text": "footer", "pages": []}) for n in range(3)]
        await hub.importer.store([*gone, *map(document, range(200, 208))])
        await hub.publisher.flush()
        yield hub
