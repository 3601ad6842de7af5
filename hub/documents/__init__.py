"""The document store: each URL's current content, its versions, and who may read them.

It knows nothing of how documents are crawled or indexed. Start with `store`.
"""
