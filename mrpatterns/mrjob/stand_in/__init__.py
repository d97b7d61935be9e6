"""With this folder on `sys.path`, `import mrjob` gives this package, in workers too."""
