"""Sets on disk: Live's own `.als`, and the simulator's JSON."""
