"""Everything that the hub decides about crawling. The workers, in `fetcher`, do the fetching.

`frontier` queues URLs and chooses the next one, `leasing` hands it to a worker, and `ingester`
passes the worker's report to `ingest`, which stores the page and queues its links. `sites` is the
operator's side. Start with `frontier/next_urls.py` or `ingester.py`.
"""
