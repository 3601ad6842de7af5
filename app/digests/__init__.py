"""Writes and delivers the digests of `hushfind watch run`. Start at `rounds`."""
