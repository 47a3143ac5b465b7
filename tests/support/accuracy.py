"""Judging an accuracy in a test. Exact figures are the benchmark's job.

int8 arithmetic differs a little between processors, so the cases near a threshold fall either way.
"""

import math

Z = 2  # standard errors


def floor(usual, count):
    """The least share of `count` cases that agrees with `usual`: the lower end of Wilson's score interval."""
    spread = Z * math.sqrt(usual * (1 - usual) / count + Z**2 / (4 * count**2))
    return (usual + Z**2 / (2 * count) - spread) / (1 + Z**2 / count)


def assert_share(share, count, usual):
    """`usual` is the share that was measured when the test was written."""
    least = floor(usual, count)
    assert share >= least, f"{share:.1%} of {count} is under {least:.1%}, where {usual:.1%} is usual"


def assert_right(outcomes, usual):
    """The same, from whether each case went right."""
    assert_share(sum(map(bool, outcomes)) / len(outcomes), len(outcomes), usual)
