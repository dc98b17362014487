"""The sound of the Set, and the files that takes are written to."""
