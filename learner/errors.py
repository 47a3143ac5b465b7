"""The one error that a user's input or request can cause."""


class Refused(Exception):
    """A request that cannot be met. `code` is for programs; `message` gives a person the cause and the cure."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
