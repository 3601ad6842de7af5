"""Reports for the operator: status, metrics, advice, and why a page is or is not indexed.

They only read. Start with `overview`.
"""
