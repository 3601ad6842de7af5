"""Sites as the operator sees them: adding, changing and removing them, and their progress.

Start with `registry`. The URLs within a site are left to `frontier`.
"""
