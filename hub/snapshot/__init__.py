"""Snapshots for blind search: `publisher` decides when to build one, and `builder` builds it.

`rounds` answers blind reads of its tables. Clients read the files with `hushfind/snapshot`.
"""
