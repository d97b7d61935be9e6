"""Worker processes: the local backend, and how a task and the user's code reach any worker."""
