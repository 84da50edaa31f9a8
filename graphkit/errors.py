"""Errors that a user can repair. The command line prints them without a traceback and exits with 2."""


class GraphkitError(Exception):
    """The message names the cause and the repair."""


class InputError(GraphkitError):
    """A file, word or option cannot be used as given."""


class WorkspaceError(GraphkitError):
    """The workspace is missing, in use, too new, or not ready for this step."""


class StoreError(GraphkitError):
    """The graph database cannot be reached, or refused a query."""
