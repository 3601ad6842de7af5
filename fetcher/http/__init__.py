"""Downloads from sites within limits, and only from public addresses. Start at `download`."""
