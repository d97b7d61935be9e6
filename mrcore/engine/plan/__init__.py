"""From a plan to stages of tasks. `planner.py` has the whole way, and is the place to start."""
