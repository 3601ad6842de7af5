"""Watches: queries that stay on the user's machine, matched there against the hub's change log.

`file` keeps them, `log` downloads the changes, `matching` judges one, and `alerts` does all three.
"""
