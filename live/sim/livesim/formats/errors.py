"""The one error that reading or writing a Set raises."""


class SetError(Exception):
    """Its text is for the user."""
