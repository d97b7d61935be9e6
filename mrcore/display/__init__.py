"""What people see: progress, previews, plans and reports, in a terminal and in Jupyter."""
