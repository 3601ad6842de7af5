"""Blind search: the client ranks from a snapshot, and reads cards without naming them.

Start at `searcher`. All the cryptography is in `pir`.
"""
