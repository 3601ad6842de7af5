"""What a worker's report changes in the tables. Start with `visits`.

`discovery` queues links, `deduplication` stores a page or makes it an alias, and `removals`
confirms that a page is gone. Indexing and comparing versions happen later, outside the crawl.
"""
