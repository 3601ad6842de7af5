"""Office files to documents. Start at `file`, which picks the reader."""
