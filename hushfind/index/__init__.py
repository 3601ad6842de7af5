"""The index as it is in memory: postings, stem families, columns by document, and cards.

Start at `postings`. Postings are encoded in `hub/index/postings_codec.py` for the hub's own
index, and in `hub/snapshot` for snapshots.
"""
