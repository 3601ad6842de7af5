"""Finds what changed between versions of a document, and keeps the change log that watches read.

Start with `change_detector`, the background job. `findings` makes each version into an entry:
`comparison` finds its differences, and `classification` labels them news or minor, on the evidence
of `across_pages`. `log_writer` keeps the log's files, `listing` gives its entries in brief,
`redaction` keeps withdrawn text out of both, and `retention` says what may be deleted.
Storing versions is left to `documents`, and matching watches to the client.
"""
