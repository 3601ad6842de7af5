"""Compiled versions of the busiest loops of `hushfind/search`. Start with `compiled_reader`."""
