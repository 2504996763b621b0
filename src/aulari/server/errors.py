"""The ways in which the server refuses. Pages translate the `code`; programs read the message."""

from typing import Any

from aulari.runtime.errors import InputError


class Refusal(InputError):
    status = 400

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.details = code, details


class Unidentified(Refusal):
    status = 401

    def __init__(
        self, code: str = "sign_in", message: str = "Sign in, or send an API key."
    ) -> None:
        super().__init__(code, message)


class Forbidden(Refusal):
    status = 403


class Absent(Refusal):
    """Also for what exists but is hidden from the caller, so that the two cannot be told apart."""

    status = 404

    def __init__(self, what: str) -> None:
        super().__init__("absent", f"There is no such {what}, or you may not see it.")


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429

    def __init__(self, what: str, seconds: int) -> None:
        message = f"Too many {what}. Try again in {seconds} seconds."
        super().__init__("too_often", message, retry_after=seconds)


class Unavailable(Refusal):
    status = 503
