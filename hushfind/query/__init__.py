"""Query parsing: turns typed text into clauses of term hashes, in the client. Start at `parser`.

Corrections are added by `spelling`, and the clauses are applied by `search`.
"""
