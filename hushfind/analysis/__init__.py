"""The analyzer that the hub and all clients share: what a word is, and which are stop words.

Start with `terms`. Stemming and all else that only the hub does to text is in `hub/analysis`.
"""
