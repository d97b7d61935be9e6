"""What every layer shares: errors, storage, the running attempt, sources and sinks."""
