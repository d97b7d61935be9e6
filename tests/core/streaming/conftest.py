collect_ignore = ["pipes_program.py"]  # a program, which runs as it is imported
