"""Runs background jobs: their scheduler, their failures and the clocks that they go by.

Which jobs a hub has, and in what order, is in `hub/pipeline.py`. Start at `scheduler`.
"""
