"""The index as it is in memory: postings, stem families, columns by document, and cards.

Start at `postings`. Postings are encoded in `hub/postings/codec.py` for the hub's own
index, and in `hub/snapshot` for snapshots.
"""
