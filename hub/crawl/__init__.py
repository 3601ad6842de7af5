"""Everything that the hub decides about crawling.

A URL's way: `discovery` finds it within a `scope`, `admission` queues or caps it by the site's
limits and `traps`, `leasing` hands it out under `robots` and `hosts`, and `ingester` passes the
report to `visits`. For a page, `deduplicator` then asks `identity` whether it is a copy and
`doubts` whether a loss is to be believed, and `schedule` says when to look again.
`outlinks` keeps what a page links to, and `images` fetches and describes what it shows.
"""
