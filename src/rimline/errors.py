"""The one error that rimline raises on purpose."""


class RimlineError(ValueError):
    """Input that rimline cannot use. The message is one line that names the cause."""
