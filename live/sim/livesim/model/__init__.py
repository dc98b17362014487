"""The Set and the rules by which it changes. Scripts reach it only through `api`."""
