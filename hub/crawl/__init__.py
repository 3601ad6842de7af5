"""Everything that the hub decides about crawling.

A URL's way: `discovery` admits it by `scope` and `traps`, `leasing` hands it out under `robots` and
`hosts`, and `intake` takes the report. For a page, `visits` then asks `identity` whether it is a
copy and `doubts` whether a loss is to be believed, and `schedule` says when to look again.
"""
