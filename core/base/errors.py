"""The errors that users are meant to see. Each message is one sentence that names the cause."""


class BlocklensError(Exception):
    """Every error that is meant for a user derives from this."""


class PageError(BlocklensError):
    """A page could not be read, loaded or measured."""


class SettingsError(BlocklensError):
    """A setting, a method's name or a settings file is wrong."""


class SetupError(BlocklensError):
    """Something that Blocklens needs is not installed, or does not answer."""


class OutputError(BlocklensError):
    """A result could not be written."""


class WorkspaceError(BlocklensError):
    """A folder of labelled pages is malformed, or has too few labels for what is asked."""
