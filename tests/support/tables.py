from hushfind.blind.pir import Hint


def hint_of(table):
    """Return the hint of a table that is by block, byte position and page."""
    hint = Hint(*table.shape[:2])
    for block in table:
        hint.add(block)
    return hint.finish()
