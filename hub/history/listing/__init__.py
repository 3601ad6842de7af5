"""The log's entries without their hunks: `timeline` selects them, and `exports` makes feeds."""
