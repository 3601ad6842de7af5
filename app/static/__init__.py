"""`hushfind build`: a search that needs no server. Start with `build`. Its page is `web/static`."""
