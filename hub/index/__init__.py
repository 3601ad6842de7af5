"""Keeps the inverted index. Start with `indexer`, which commits batches to a `generation`.

`hub/analysis` makes the batches, and `hub/postings` encodes their postings.
"""
