"""The error that the command line reports without a traceback."""


class BadInput(ValueError):
    """The user's input cannot be used. The message names the cause."""
