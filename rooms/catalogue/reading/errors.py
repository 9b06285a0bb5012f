from collections.abc import Mapping

from django_stubs_ext import StrOrPromise


class BadGameError(Exception):
    """Why a game cannot be added. It is worded when it is shown, which a child process cannot."""

    def __init__(self, text: StrOrPromise, params: Mapping[str, object] | None = None) -> None:
        super().__init__(text, params or {})

    def __str__(self) -> str:
        text, params = self.args
        return str(str(text) % params)
