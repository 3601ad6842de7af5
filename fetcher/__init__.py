"""The worker, which downloads, renders and converts URLs. The hub decides which, and stores them.

Start at `worker` for the loop, and at `fetch` for what happens to one URL.
"""
