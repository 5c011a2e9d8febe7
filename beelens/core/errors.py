"""The one error that is the user's to fix."""


class InputError(Exception):
    """A file or setting cannot be used. The message gives the cause in plain words."""
