"""From the logical plan to datasets and patterns, and carrying out a script's actions."""
