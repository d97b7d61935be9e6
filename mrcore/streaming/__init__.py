"""Programs as mappers and reducers: Hadoop Streaming's, and in `pipes/` those of Hadoop Pipes."""

from mrcore.streaming.pattern import Streaming
from mrcore.streaming.properties import with_saved

__all__ = ["Streaming", "with_saved"]
