"""The errors that the product raises on purpose. Each says what to do next."""


class ReasonerError(Exception):
    """The root of every deliberate error."""


class InputError(ReasonerError):
    """A file, argument or setting cannot be used. Trying again will not help."""


class UnavailableError(ReasonerError):
    """A server, download or folder cannot be reached. Trying again may help."""


class QueryStoppedError(ReasonerError):
    """An administrator or a memory limit stopped a query. Sending it again would work against them."""


class SupersededError(ReasonerError):
    """The work was cancelled, or another process has taken it over."""
