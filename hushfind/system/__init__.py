"""Operating system services that the hub and the workers share. Nothing here knows of search.

Start at `processes`, which runs work in child processes that can be killed.
"""
