"""The plan: its nodes and steps, the rewrites, and the cut into stages of tasks."""
