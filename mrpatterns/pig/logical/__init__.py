"""From parse trees to a typed logical plan. Every mistake is found here, before anything runs."""
