"""All that memtool knows of the programs that agents run in: one module for each, listed in `known.py`.

Hooks import this package, so its modules load next to nothing.
"""
