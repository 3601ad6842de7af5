"""Renders pages in Chromium, and leaves their HTML to `convert`. Start at `renderer`."""
