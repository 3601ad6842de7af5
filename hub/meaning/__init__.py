"""Document expansion: gives documents related words, from an embedding model and from synonyms.

It all happens at index time, so no query is ever embedded. The indexer takes the words from
`documents.related`. Start at `related_words`.
"""
