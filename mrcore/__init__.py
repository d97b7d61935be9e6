"""A compact MapReduce engine."""
