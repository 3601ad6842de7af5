import numpy as np

from hushfind.blind.pir import hint_rows


def hint_of(table):
    """Return the hint of a table that is by block, byte position and page."""
    return np.vstack(list(hint_rows(table)))
