"""The programs that are timed. Each runs as `python -m benchmarks.programs.NAME JOB SITE OUT`."""
