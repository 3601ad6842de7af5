"""Keeping what is stored sound: `checking`, `mending`, `backup` and `purging`."""
