"""Spelling, `prefix*` and completion, worked out in the client from a snapshot's vocabulary.

Start at `amendment`. Nothing here asks a server about a word.
"""
