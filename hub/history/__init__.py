"""What changed. The `historian` examines each new version, and logs those that are news.

`comparison` and `noise` decide what a change is, `log` writes the files that watches read, and
`collection` deletes what is no longer wanted.
"""
