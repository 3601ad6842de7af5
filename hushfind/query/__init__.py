"""Query parsing: turns typed text into clauses of term hashes, in the client. Start at `parser`.

`tokens` cuts the text up, `connectors` and `filters` say what each piece is, `grammar` makes a tree
of them, and `clauses` hashes it. Corrections are added by `spelling`, and the clauses are applied
by `search`.
"""
