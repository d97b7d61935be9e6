"""Input and output formats. Each folder has one format's reader and its writer."""
