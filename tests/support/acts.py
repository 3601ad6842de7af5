"""Acts of any length, as plain text with marginal notes."""

import random

from hushfind.wire.documents import Document

_WORDS = ["levy", "of", "the", "rebate", "duty", "shall", "pay", "officer"]


def act(section_count, words=25, seed=0):
    """Return an act with a part for every fifty sections, and two subsections in each section."""
    rng, lines = random.Random(seed), []

    def sentence():
        return "The " + " ".join(rng.choices(_WORDS, k=rng.randint(words, 2 * words)))

    for number in range(1, section_count + 1):
        if number % 50 == 1:
            lines += [f"PART {number // 50 + 1}", "General matters"]
        lines += [f"Duty to {rng.choice(_WORDS)}", f"{number} (1) {sentence()}"]
        lines += [f"(a) {sentence().lower()}; and", f"(b) {sentence().lower()}."]
        lines += ["Exception", f"(2) {sentence()}.", "2006, c. 12, s. 8"]
    return Document(title="Levy Act", text="\n".join(lines))
