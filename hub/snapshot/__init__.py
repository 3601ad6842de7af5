"""Snapshots for blind search: `publisher` says when, `cutting` how, and `kernel` answers reads."""
