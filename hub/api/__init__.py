"""The hub's HTTP API. It checks requests and leaves the work to the other folders of `hub`.

Start at `routes`, which lists the modules of handlers. `endpoints` runs a handler and `openapi`
describes it. `bodies`, `spools` and `fair_queue` keep slow or greedy clients from blocking others.
"""
