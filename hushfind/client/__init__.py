"""Hushfind from Python. Words never leave this process.

Start at `searching`, which `blocking` extends to `Client`. `asynchronous` runs that in threads.
"""

from hushfind.client.blocking import Client
from hushfind.client.searching import Mode

__all__ = ["Client", "Mode"]
