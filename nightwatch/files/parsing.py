"""What both kinds of file share: JSON5 as the document writes it, a version, and clear errors."""

import re
from typing import Any, TypeVar

import msgspec
import pyjson5

T = TypeVar("T")

VERSION = 1.0
MAX_BYTES = 512 * 1024
MAX_DEPTH = 32

OPENS_WITH_A_BRACE = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+\{", re.DOTALL)


class FileError(ValueError):
    """Says where in the file the error is, and what it is."""

    def __init__(self, location: str, reason: str) -> None:
        super().__init__(f"{location}: {reason}")


class FileStruct(msgspec.Struct, rename="pascal", forbid_unknown_fields=True):
    """A misspelt key is an error, since ignoring it would silently change the level."""


def read_document(data: bytes, root: str, shape: type[T]) -> T:
    document = parse(as_text(data))
    body = document.get(root)
    if not isinstance(body, dict) or len(document) > 1:
        raise FileError("The file", f'it must hold one object, "{root}", and nothing else.')
    if convert(body.get("Version", 0), float, f"{root}.Version") != VERSION:
        raise FileError(f"{root}.Version", f"this site reads version {VERSION} only.")
    return convert(body, shape, root)


def as_text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise FileError("The file", f"it may be at most {MAX_BYTES // 1024} KiB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line}", "this is not UTF-8. Save the file as UTF-8.") from None
    if "\0" in text:  # PostgreSQL could not store it, even in a comment.
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(f"Line {line}", "this is not plain text. Save the file as UTF-8.")
    return text


def parse(text: str) -> dict[str, Any]:
    opening, closing = ("", "") if OPENS_WITH_A_BRACE.match(text) else ("{", "\n}")
    try:
        document: dict[str, Any] = pyjson5.decode(opening + text + closing, MAX_DEPTH)
    except pyjson5.Json5DecoderException as error:
        near = re.search(r"near (\d+)", error.message or "")
        at = min(len(text), max(0, int(near[1]) - len(opening) - 1)) if near else len(text)
        lines = f"{text[:at]}.".splitlines()
        location = f"Line {len(lines)}, column {len(lines[-1])}"
        raise FileError(location, describe_syntax_error(error, text[at : at + 1])) from None
    except OverflowError:
        raise FileError("The file", "a \\U in a string stands for no character.") from None
    return document


def describe_syntax_error(error: Exception, character: str) -> str:
    if isinstance(error, pyjson5.Json5NestingTooDeep):
        return f"a file may be nested at most {MAX_DEPTH} deep."
    if isinstance(error, pyjson5.Json5EOF) or not character:
        return "a bracket, a string or a number here is not finished."
    return f"{character!r} cannot stand here. Look for a missing comma, quote or bracket."


def convert(value: Any, shape: type[T], location: str) -> T:
    """Numbers and booleans may be in quotes."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        reason, _, path = str(error).partition(" - at `$")
        raise FileError(location + path.rstrip("`"), f"{reason}.") from None
