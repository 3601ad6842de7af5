"""A document's structure as a reader sees it, derived from what its converter found.

Start with `sections`. `digest` says whether two documents differ at all. Finding tables, lists and
links in a file is left to the converters, and comparing versions to `hub/history`.
"""
