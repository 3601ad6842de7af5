"""Matching and ranking, over the hub's index or a snapshot. It reads no text: `results` does.

`term_reader` looks words up, `matcher` and `filters` select documents, `bm25` scores a term, and
`ranking` orders the documents. `web/engine/search` must do the arithmetic in the same order.
"""
