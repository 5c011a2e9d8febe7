"""The one error that is the user's to fix."""


class InputError(Exception):
    """A file or setting cannot be used. Its one argument, a `Message`, gives the cause."""

    @property
    def message(self) -> str:
        """Unlike `str`, this keeps the code and values."""
        cause: str = self.args[0]
        return cause
