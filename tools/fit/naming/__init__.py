"""Fits the default engine: `python -m showtell.tools.fit.naming DATA WORK`, after the mask head."""
