"""Serves the files of `web/` with the operator's brand. Start at `pages`. The API is in `hub`."""
