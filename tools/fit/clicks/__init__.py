"""Fits the network behind a click: `python -m showtell.tools.fit.clicks DATA`. Needs the `fit` extra."""
