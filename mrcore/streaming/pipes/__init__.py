"""Hadoop Pipes: a C++ program is the mapper, combiner, partitioner and reducer.

The inputs, the shuffle, the properties and the care of the process are those of Streaming.
"""

from mrcore.streaming.pipes.job import Pipes

__all__ = ["Pipes"]
