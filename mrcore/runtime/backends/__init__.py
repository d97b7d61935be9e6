"""Backends: where attempts run. Each only places, and if it can kills, what it is given."""
