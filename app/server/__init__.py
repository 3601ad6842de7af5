"""The HTTP server around the hub's API and the pages: ports, limits, middleware and proxies.

Start at `hub_app` for what a hub serves, and at `site_proxy` for a public site in front of one.
"""
