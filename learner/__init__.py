"""Pixels and samples in, words out. No devices, no sockets."""
