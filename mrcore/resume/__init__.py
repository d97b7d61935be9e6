"""Resuming a run: the fingerprint of its plan, its checkpoint and its journal."""
