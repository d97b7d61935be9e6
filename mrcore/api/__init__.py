"""What users hold: datasets, patterns, engines and runs."""
