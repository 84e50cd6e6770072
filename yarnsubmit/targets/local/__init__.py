"""Plain processes on this machine, for rehearsal."""
