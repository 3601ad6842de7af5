"""PDF to a document, page by page. Start at `reading`. Pictures of text are left to `ocr`."""
