"""Reads a snapshot: the index as files that are the same for every client. Start at `reader`.

`hub/snapshot` writes the files, and `blind` fetches the parts that are not downloaded whole.
"""
