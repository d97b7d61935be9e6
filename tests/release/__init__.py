"""What each release promised: its documented programs, its names, and what it stored."""

from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))
