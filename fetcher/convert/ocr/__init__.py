"""Recognises the text in scans and pictures with the tesseract program. Start at `reader`."""
