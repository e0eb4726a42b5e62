"""Errors that a user can put right. Each message gives the value, the cause and the fix."""


class GhirbalError(Exception):
    """The base of every error that Ghirbal raises on purpose."""


class InputError(GhirbalError, ValueError):
    """A file, text, label or option cannot be used as given."""


class LimitError(InputError):
    """Input is past a limit stated in `ghirbal.limits`."""


class ModelFileError(GhirbalError, ValueError):
    """A model file is missing, damaged, foreign or from a newer release."""


class OutputError(GhirbalError, OSError):
    """A result cannot be written where it was asked for."""
