"""The backup file. It is written and read in one pass, so it can be a pipe.

A first line names the format's version. Records follow: a `Header`, then each `Table` with its
`Rows`, then `End`. A record is its length and then its zlib-compressed MessagePack. Each of the two
is followed by a checksum of the file so far, so nothing is used before it is checked.

This is a stored format. A new field needs a default, and any other change a new `VERSION`, with
the code to read the old one.
"""

import re
import zlib
from hashlib import sha256
from typing import IO, Any

import msgspec
from django.core.management import CommandError
from msgspec import Struct

VERSION = 1
MAGIC = b"Gamesite backup, format "
LENGTH_BYTES = CHECKSUM_BYTES = 8
# Far more than a batch of rows with the largest value that either database holds.
MAX_RECORD_BYTES = 2**32

Row = list[Any]


class Header(Struct, tag="header"):
    created_at: str
    secret_key: str
    # Those that were applied, each as its app's label and its name.
    migrations: list[tuple[str, str]]


class Table(Struct, tag="table"):
    name: str
    columns: list[str]
    # The highest id ever used, so that a deleted room's link never works again.
    last_id: int


class Rows(Struct, tag="rows"):
    """The values have the form in which Django stores them in SQLite."""

    rows: list[Row]


class End(Struct, tag="end"):
    pass


Record = Header | Table | Rows | End


class Writer:
    def __init__(self, file: IO[bytes], release: str) -> None:
        self._file = file
        first_line = MAGIC + f"{VERSION}, release {release}\n".encode()
        self._hash = sha256(first_line)
        file.write(first_line)

    def write(self, record: Record, *, compress: bool = True) -> None:
        data = zlib.compress(msgspec.msgpack.encode(record), level=int(compress))
        for part in (len(data).to_bytes(LENGTH_BYTES), data):
            self._hash.update(part)
            self._file.write(part)
            self._file.write(self._hash.digest()[:CHECKSUM_BYTES])


class Reader:
    """Raises CommandError for a file that it cannot read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        first_line = file.readline(200)
        self._hash = sha256(first_line)
        if not first_line.startswith(MAGIC):
            raise CommandError("That file is not a backup that `gamesite backup` made.")
        if not (found := re.fullmatch(rb"(\d+), release ([!-~]+)\n", first_line[len(MAGIC) :])):
            raise damaged()
        version, self.release = int(found[1]), found[2].decode()
        if version > VERSION:
            raise CommandError(
                f"That backup is from a newer release, Gamesite {self.release}, in format "
                f"{version}. This one reads up to format {VERSION}. Upgrade, then restore it."
            )
        if not isinstance(header := self.read(), Header):
            raise damaged()
        self.header = header

    def read(self) -> Record:
        if (size := int.from_bytes(self._read_checked(LENGTH_BYTES))) > MAX_RECORD_BYTES:
            raise damaged()
        data = self._read_checked(size)
        try:
            record: Record = msgspec.msgpack.decode(zlib.decompress(data), type=Record)
        except (zlib.error, msgspec.DecodeError, ValueError, RecursionError):
            raise damaged() from None
        if isinstance(record, End) and self._file.read(1):
            raise damaged()
        return record

    def _read_checked(self, size: int) -> bytes:
        data, checksum = self._file.read(size), self._file.read(CHECKSUM_BYTES)
        if len(checksum) < CHECKSUM_BYTES:
            raise CommandError("That backup is damaged: its end is missing.")
        self._hash.update(data)
        if checksum != self._hash.digest()[:CHECKSUM_BYTES]:
            raise damaged()
        return data


def damaged() -> CommandError:
    return CommandError("That backup is damaged: it differs from what was written.")
