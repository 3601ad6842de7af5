"""A section's label as a term, the same for a document's label and for one that is typed.

The JavaScript twin gives the same terms: both pass `web/label-vectors.json`.
"""

import regex

from hushfind.analysis.terms import fold

_PARTS = regex.compile(r"\p{N}+|[\p{L}\p{M}]+|\(")


def label_term(label: str) -> str:
    """Return a label's term. No word has it, since it starts with a sign.

    Case, spaces and punctuation do not count, except for the bracket that opens a subsection.
    """
    return " ".join(["§", *_PARTS.findall(fold(label))])


def label_terms(label: str) -> list[str]:
    """Return the terms of a label and of those that it is within, the narrowest first.

    The first of them that a document has names the passage where the section would open.
    """
    parts = label_term(label).split(" (")
    return [" (".join(parts[:count]) for count in range(len(parts), 0, -1)]
