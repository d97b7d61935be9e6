"""Kernels: arrays in, arrays out. They know nothing of plans, tasks or files."""
