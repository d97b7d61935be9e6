"""Where files are kept: a disk, an object store or HDFS."""
