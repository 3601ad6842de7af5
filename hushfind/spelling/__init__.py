"""Spelling, `prefix*` and completion, worked out in the client from a snapshot's vocabulary.

Every visitor has the same vocabulary, and nothing here asks a server about a word. `web/spelling/`
is the same in JavaScript, and a test holds the two to the same results.
"""
