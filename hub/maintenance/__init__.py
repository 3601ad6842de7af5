"""Keeps stored data sound: checks, repairs, purges, backups and restores.

The stores themselves are in `storage` and `index`. Start at `check` or `purge`.
"""
