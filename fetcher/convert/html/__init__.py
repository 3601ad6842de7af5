"""HTML to documents. Start at `page`, which calls the others in order."""
