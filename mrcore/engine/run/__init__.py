"""Running stages: the driver, the scheduler, the task on a worker, and the local backends."""
