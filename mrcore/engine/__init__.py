"""The engine: it plans a job, runs its tasks and shuffles their records."""
