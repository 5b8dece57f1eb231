"""Everything that is said no to. Each message names the cause and the next step."""

from companion.language.catalogue import ENGLISH, words
from companion.language.message import Text


class CompanionError(Exception):
    """The root error. `code` is for programs, and `said` for people."""

    def __init__(self, code: str, said: Text) -> None:
        super().__init__()
        self.code = code
        self.said = said

    @property
    def message(self) -> str:
        return self.wording(ENGLISH)

    def wording(self, language: str) -> str:
        return words(self.said, language)

    def details(self, language: str) -> dict[str, object]:
        """What an answer holds besides the code and the message."""
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        """Lets it cross between processes, whatever its subclass is made from."""
        return Exception.__new__, (type(self),), vars(self)

    def __str__(self) -> str:
        return self.message


class Malformed(CompanionError):
    """A request, file or setting that cannot be read."""

    def __init__(self, said: Text) -> None:
        super().__init__("malformed", said)


class Refusal(CompanionError):
    """A readable request that the rules, or the state of the table, do not allow."""


class Forbidden(CompanionError):
    """A request that is someone else's to make."""

    def __init__(self, said: Text) -> None:
        super().__init__("forbidden", said)


class NotFound(CompanionError):
    def __init__(self, said: Text) -> None:
        super().__init__("not-found", said)


class Unavailable(CompanionError):
    """A good request that cannot be served just now, and may be sent again."""
