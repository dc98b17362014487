"""Sets on disk: Live's own `.als`, read only, and the simulator's JSON."""
