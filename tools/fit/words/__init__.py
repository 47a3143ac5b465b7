"""Fits the default word matcher: `python -m showtell.tools.fit.words DATA WORK`. Needs the `fit` extra."""
