"""Finds what changed between versions of a document, and keeps the change log that watches read.

Start with `change_detector`, the background job. `classification` decides whether a version is new,
changed, removed or only noise, and `banners` drops site-wide edits. `log_writer` keeps the log's
files, `redaction` keeps withdrawn text out of them, and `retention` says what may be deleted.
Storing versions is left to `documents`, and matching watches to the client.
"""
