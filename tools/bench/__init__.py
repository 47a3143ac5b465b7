"""Benchmarks: showtell and its peers, side by side on the same data and threads."""
