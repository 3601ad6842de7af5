"""Prints tables, reports and progress for the commands. Start at `output`."""
