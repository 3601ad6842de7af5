"""Mail to documents. Start at `mime`. Attachments and a mailbox's messages are inner files."""
