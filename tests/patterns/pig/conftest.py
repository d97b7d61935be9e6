collect_ignore = ["scripts"]  # its Python is for Pig to register, and cannot be imported
