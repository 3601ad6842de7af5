"""Converts a file's bytes to a document with its links. Downloading is left to `http`.

Start at `formats`, which picks the converter. `conversion` has the types that they all share.
"""
