"""Organization: the same records, nested, divided or ordered."""

from mrpatterns.organization.binning import Binning
from mrpatterns.organization.hierarchy import Hierarchy
from mrpatterns.organization.partition import Partition
from mrpatterns.organization.shuffle import Shuffle
from mrpatterns.organization.total_order_sort import TotalOrderSort

__all__ = ["Binning", "Hierarchy", "Partition", "Shuffle", "TotalOrderSort"]
