"""Running stages: the driver, the scheduler, the attempt on a worker, and the backends."""
