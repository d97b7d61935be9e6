collect_ignore = ["record.py"]  # a script, which runs in the checkout of a release
