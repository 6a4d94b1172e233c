"""Errors that a user can act on. The command line prints them without a traceback."""


class GenelinkError(Exception):
    """Something failed, and the message says how to fix it."""


class UsageError(GenelinkError, ValueError):
    """An option or argument is wrong."""


class InputError(GenelinkError):
    """A file is missing, unreadable or not what it should be."""


class BundleError(GenelinkError):
    """A gene table or model is missing, damaged or of another format version."""
