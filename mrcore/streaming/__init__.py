"""Hadoop Streaming: programs that read and write lines, as mappers and reducers."""

from mrcore.streaming.pattern import Streaming

__all__ = ["Streaming"]
