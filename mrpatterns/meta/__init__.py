"""Meta patterns: patterns about patterns."""

from mrpatterns.meta.chain import Chain
from mrpatterns.meta.iterate import Iterate
from mrpatterns.meta.merging import merge_jobs
from mrpatterns.meta.workflow import Workflow

__all__ = ["Chain", "Iterate", "Workflow", "merge_jobs"]
