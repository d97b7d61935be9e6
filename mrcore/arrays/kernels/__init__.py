"""Kernels: arrays in, arrays out. They know nothing of plans, tasks or files."""

import numpy as np

# glibc gives freed memory back to the system at once, until a larger block has been freed.
# NumPy's temporary arrays would then be paged in anew, which costs more than filling them.
# This block is never touched, so it takes no memory.
np.empty(24 << 20, np.uint8)
