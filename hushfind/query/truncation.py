"""Cuts a query to what can be ranked within a tick, so that its round does not leave late."""

from dataclasses import replace

from hushfind.query.parser import Query

MAX_TERMS_IN_A_TICK = 48


def shortened(query: Query) -> Query:
    """Return the query without the words and phrases that are past the limit."""
    clauses, room = [], MAX_TERMS_IN_A_TICK
    for clause in query.request.clauses:
        if kept := [choice for choice in clause.any if (room := room - len(choice.terms)) >= 0]:
            clauses.append(clause.model_copy(update={"any": kept}))
    request = query.request.model_copy(update={"clauses": clauses})
    return replace(query, request=request, truncated=query.truncated or room < 0)
