"""The one exception that the command line shows as a message, without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the file, the line and the cause."""
