"""Common words: in a large collection, those that are in over half of the documents.

Their lists are the longest and say the least, so they count only in titles and phrases. A word
that is required, excluded, quoted alone or a prefix always counts in full.
"""

COMMON_IDF = 0.25  # About that of a word in three documents of four.
LEAST_TITLES = 10  # A query of only common words counts them in full unless so many titles match.


def least_documents(live_count: int) -> int:
    """Return how many documents make a word common."""
    return live_count // 2 + 1
