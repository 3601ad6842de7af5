"""The hub's half of packed reads: `preparation` readies a table, and `kernel` answers from it.

The client's half is `hushfind/blind/pir.py`.
"""
