"""Fits the mask head: `python -m showtell.tools.fit.masks DATA WORK`. Needs the `fit` extra, and 8 GB in WORK."""
