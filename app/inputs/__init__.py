"""Reads what users give to commands: dates, JSON Lines of documents, and lists of sites."""
