"""All that people look at: plans, previews, traces, progress and the reports of runs."""
