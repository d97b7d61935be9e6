"""Running a plan: the driver, the scheduler, the tasks and the backends that place them."""
