"""Runs a search and makes its page of results: hits, snippets, highlights and quoted answers.

Start at `execution`. Matching and ranking are in `search`, and the caller supplies the cards.
"""
