"""The real daemon and Feetech driver against a physical simulation of an SO-101. `make sim` runs it."""
