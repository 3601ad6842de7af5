"""PageRank and anchor texts. Start with `graph`. Ranking uses them in `hushfind/search`."""
