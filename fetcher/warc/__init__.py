"""Reads web archives, and never the network. Start at `reading.py`."""
