"""Tells from a page's markup what its scripts may add to it. Start at `template`."""
