"""Turns stored documents into passages, postings and features. Start with `batch`.

`hushfind/analysis` defines a word, and `hub/index` commits the result.
"""
