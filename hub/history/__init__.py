"""What changed. The `change_detector` examines each new version, and logs those that are news.

`comparison` and `noise` decide what a change is, `log_writer` keeps the files that watches read,
`visibility` and `redaction` keep withdrawn text from visitors, and `collection` deletes what is no
longer wanted.
"""
