"""Lines up two versions: their sections, their lines, and the words of a line that changed.

Start with `differences`, which works on the `outline` of each. Whether a difference matters is left
to `history.comparison` and `history.classification`.
"""
