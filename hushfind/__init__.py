"""What every side of Hushfind agrees on. Imports none of hub, fetcher and app."""

__version__ = "0.1.0.dev0"
