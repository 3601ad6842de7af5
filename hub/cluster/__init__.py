"""Several hubs on shared servers: one leads and writes, and the others follow it and read.

The leader's lock is in `storage`, and a follower's proxy in `app/server`. Start at `leadership`.
"""
