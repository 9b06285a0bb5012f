"""The reader of a backup file."""

import zlib
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from random import Random

import msgspec
from django.core.management import CommandError

from bench.fuzz.parsers import expect
from gamesite.backups import format as backup

RECORDS: list[backup.Record] = [
    backup.Header("2026-01-01T00:00:00+00:00", "key", [("rooms", "0001_initial")]),
    backup.Table("rooms_player", ["id", "name", "picture"], 2),
    backup.Rows([[1, "Zoë", b"\x00\xff"], [2, "", None]]),
    backup.End(),
]
SEPARATOR = b"\n\n"


def written(records: list[backup.Record]) -> bytes:
    writer = backup.Writer(file := BytesIO(), "1.0")
    for record in records:
        writer.write(record)
    return file.getvalue()


def with_checksums(payloads: list[bytes]) -> bytes:
    file = written([])
    hashed = sha256(file)
    for data in map(zlib.compress, payloads):
        for part in len(data).to_bytes(backup.LENGTH_BYTES), data:
            hashed.update(part)
            file += part + hashed.digest()[: backup.CHECKSUM_BYTES]
    return file


def read_records(data: bytes) -> list[backup.Record]:
    """Those that came before the end, or before a refusal."""
    records: list[backup.Record] = []
    with suppress(CommandError):
        records.append((reader := backup.Reader(BytesIO(data))).header)
        while not isinstance(records[-1], backup.End):
            records.append(reader.read())
    return records


class BackupTarget:
    """An input is read as a damaged file, and then as the records of one with right checksums."""

    def example(self, rng: Random) -> bytes:
        return rng.choice([written(RECORDS), SEPARATOR.join(map(msgspec.msgpack.encode, RECORDS))])

    def check(self, data: bytes) -> None:
        records = read_records(data)
        expect(records, RECORDS[: len(records)])
        expect(records == RECORDS, data == written(RECORDS))
        read_records(with_checksums(data.split(SEPARATOR)))
