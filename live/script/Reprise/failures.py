"""Why a read gets no answer. The daemon acts on each one's code."""


class Moved(Exception):
    """What was being read has changed or lapsed between two slices. The daemon asks again."""

    code = "moved"


class Refused(Exception):
    """Asking again will not help."""

    code = "refused"
