"""`hushfind mcp`: blind search for an AI assistant, over the Model Context Protocol.

`tools` is what the assistant is offered, and `quoting` keeps crawled text apart from our own.
Only `server` needs the SDK.
"""
