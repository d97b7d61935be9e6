"""What each release promised: its documented programs, its names, and what it stored."""

from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))
STORED = sorted(path.parent for path in Path(__file__).parent.glob("*/stored"))
"""These include the coming release, once it has a stored format of its own."""
