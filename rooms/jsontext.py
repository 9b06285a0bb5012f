"""Checks on JSON that clients send, made before anything is built from it."""

import re
from codecs import BOM_UTF8
from collections.abc import Hashable
from functools import cache
from itertools import accumulate
from typing import Any, TypeVar, cast

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _

from rooms.exceptions import RefusalError

T = TypeVar("T")

# An unclosed string runs to the end, which keeps the scan linear.
STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
WHOLE_EMOJI = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
HALF_EMOJI = re.compile(rb"\\ud[89a-f]", re.IGNORECASE)
STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[{]}")


def depth(text: bytes) -> int:
    steps = STRING.sub(b"", text).translate(STEPS, NOT_BRACKETS)
    return max(accumulate(memoryview(steps).cast("b")), default=0)


@cache  # Reading a setting costs as much as decoding a small message.
def max_depth() -> int:
    return int(settings.JSON_DEPTH)


def check_depth(text: bytes, code: str, envelope: int = 0) -> None:
    """Refuses with `code` past the nesting limit. The outer `envelope` levels are free."""
    limit = max_depth() + envelope
    if text.count(b"[") + text.count(b"{") > limit and depth(text) > limit:
        message = _("JSON may be nested at most %(max)d deep.") % {"max": max_depth()}
        raise RefusalError(code, message)


@cache  # Building one for a union of many frames costs far more than using it.
def decoder_for(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, strict=False)


def decode(text: bytes, shape: type[T], code: str, envelope: int = 0) -> T:
    """Refuses with `code` and the cause. Numbers and booleans may come as strings."""
    decoder: msgspec.json.Decoder[T] = decoder_for(cast(Hashable, shape))
    return decode_with(decoder, text, code, envelope)


def decode_with(decoder: msgspec.json.Decoder[T], text: bytes, code: str, envelope: int = 0) -> T:
    """For a busy protocol: looking up a large union's decoder costs as much as decoding."""
    check_depth(text, code, envelope)
    try:
        return decoder.decode(text.removeprefix(BOM_UTF8).decode())
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if HALF_EMOJI.search(WHOLE_EMOJI.sub(b"", text)):
            raise RefusalError(code, _("A string holds half of a surrogate pair.")) from None
        raise RefusalError(code, str(error)) from None
