"""Fits the thresholds of hearing and filing: `python -m showtell.tools.fit.hearing DATA [PART...]`."""
