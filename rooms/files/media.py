"""What the checks of pictures and clips return and raise. They run without Django."""

from typing import Literal, NamedTuple

Cause = Literal["unknown_format", "damaged", "too_many_pixels", "not_only_audio"]


class CleanFile(NamedTuple):
    content_type: str
    data: bytes
    small: bytes = b""


class MediaError(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
