"""Pointing and fetching: calibration, plans, and the checks before and after a move."""
