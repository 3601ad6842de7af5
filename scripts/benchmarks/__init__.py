"""Hushfind measured beside its peers, in one run on one machine.

A benchmark is a module with a one-line summary and `measure(bench)`, which yields figures. To add
one, write the module and name it in `__main__.BENCHMARKS`.
"""
