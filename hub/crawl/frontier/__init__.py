"""The URL frontier. The next URL is chosen in `next_urls`: start there.

`admission` and `traps` decide what enters `url_queue`, `hosts` keeps the crawl polite, and
`revisits` plans each URL's next fetch. What a fetch gave is left to `ingest`.
"""
