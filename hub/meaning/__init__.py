"""Document expansion: gives documents related words, from a model, synonyms or their neighbours.

It all happens at index time, so no query is ever embedded. The indexer takes the words from
`documents.related`. Start at `related_words`.
"""
