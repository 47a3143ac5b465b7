"""Fits the head of the default word matcher: `python -m showtell.tools.fit.words --data DIR --work DIR`."""
