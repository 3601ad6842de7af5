"""The real embedding model, and a small collection on a few subjects for it to read."""

from functools import cache
from itertools import combinations

import pytest

from hushfind.errors import HushfindError
from hushfind.hub.meaning import model

MODEL = "Xenova/all-MiniLM-L6-v2"

SUBJECTS = {
    "medicine": "physician doctor hospital patient nurse surgery",
    "motoring": "automobile engine highway driver tyres garage",
    "banking": "mortgage loan lender interest borrower credit",
    "weather": "rainfall storm thunder clouds forecast wind",
}
# Each lacks two words of its subject.
TEXTS = {
    f"{subject}-{number}": "This is about the {}, the {}, the {} and the {}.".format(*words)
    for subject, all_words in SUBJECTS.items()
    for number, words in enumerate(combinations(all_words.split(), 4))
}
CLINIC = "The clinic's medical staff examine the sick, diagnose illness and prescribe treatment."


@cache
def model_folder():
    """Return the folder that `MODEL` is downloaded to. Not every machine can have it."""
    try:
        model.require_extra()
        model.find(MODEL, model.NETWORKS)
        return model.find(MODEL, [model.TOKENIZER]).parent
    except HushfindError as error:
        pytest.skip(f"needs the model {MODEL}: {error}")
