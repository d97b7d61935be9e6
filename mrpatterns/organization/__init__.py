"""Organization: the same records, nested, divided or ordered."""

from mrpatterns.organization.binning import Binning
from mrpatterns.organization.connected_components import ConnectedComponents
from mrpatterns.organization.hierarchy import Hierarchy
from mrpatterns.organization.neighbours import Lag, Lead
from mrpatterns.organization.numbering import Rank, RowNumber, Session
from mrpatterns.organization.partition import Partition
from mrpatterns.organization.running import Overall, Running
from mrpatterns.organization.shuffle import Shuffle
from mrpatterns.organization.split import Split
from mrpatterns.organization.total_order_sort import TotalOrderSort
from mrpatterns.organization.window import Window

__all__ = [
    "Binning",
    "ConnectedComponents",
    "Hierarchy",
    "Lag",
    "Lead",
    "Overall",
    "Partition",
    "Rank",
    "RowNumber",
    "Running",
    "Session",
    "Shuffle",
    "Split",
    "TotalOrderSort",
    "Window",
]
