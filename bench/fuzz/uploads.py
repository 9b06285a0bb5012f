"""The readers of uploaded sheets, packs and games. A file is refused, or gives a valid result."""

import json
from dataclasses import dataclass
from io import BytesIO
from random import Random
from zipfile import ZipFile

import msgspec

from bench.fuzz.parsers import expect
from bench.harness.catalogue import MANIFEST as GAME_MANIFEST
from bench.loads.sheets.files import WRITERS, zipped
from buzzar.packs import archive_format
from buzzar.rules import pack
from buzzar.sheets import example, messages, reader
from buzzar.sheets.files import ZIP_SIGNATURE
from buzzar.sheets.table import SheetError
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.package import PAGE, Limits
from rooms.catalogue.reading.zips import read_zip
from rooms.files.zips import read_entry

MAX_FILE_BYTES, MAX_TOTAL_BYTES = 1000, 2000
# An input that starts with this is a zip's entries, each after a line with this and its name.
ENTRY = b"\n==> "


def zip_input(rng: Random, parts: dict[str, bytes]) -> bytes:
    """Mostly unpacked, since a mutation of a real zip seldom gets past its checksums."""
    if rng.random() < 0.2:
        return zipped(parts)
    return b"".join(ENTRY + name.encode() + b"\n" + data for name, data in parts.items())


def as_file(data: bytes) -> bytes:
    if not data.startswith(ENTRY):
        return data
    entries = (entry.partition(b"\n") for entry in data.split(ENTRY)[1:])
    parts = {name.decode(errors="ignore").split("\0")[0]: content for name, _, content in entries}
    return zipped({name: content for name, content in parts.items() if name})


@dataclass
class SheetTarget:
    extension: str

    def example(self, rng: Random) -> bytes:
        data = WRITERS[self.extension]([example.header(), *rng.sample(example.rows(), 3)])
        if not data.startswith(ZIP_SIGNATURE):
            return data
        with ZipFile(BytesIO(data)) as archive:
            names = [name for name in archive.namelist() if "theme" not in name]
            return zip_input(rng, {name: archive.read(name) for name in names})

    def check(self, data: bytes) -> None:
        try:
            draft, reading = reader.read_upload(as_file(data), f"Quiz.{self.extension}")
        except SheetError as error:
            messages.format_error(error)
            return
        for note in [
            *reading.notes,
            *(entry.problem for entry in reading.entries if entry.problem),
        ]:
            messages.format_message(note.code, note.params)
        content = pack.PackContent(title=reading.title, rounds=reading.rounds())
        # Decoding checks the limits of the stored format.
        msgspec.json.decode(msgspec.json.encode(content), type=pack.PackContent)
        expect(reader.read_returned_draft(msgspec.json.encode(draft)), reading)


class PackTarget:
    def example(self, rng: Random) -> bytes:
        questions = [
            pack.Question("a", text="Which?", options=["This", "That"], right=[1], picture="p"),
            pack.Question("b", "number", "How many?", answers=["4.5"], tolerance="1", seconds=9),
        ]
        content = pack.PackContent(rounds=[pack.PackRound(name="One", questions=questions)])
        media = {"p": archive_format.MediaEntry("media/1.png", "cat.png")}
        manifest = msgspec.json.encode(archive_format.Manifest(pack.VERSION, content, media))
        top = rng.choice(["", "Pack/"])
        parts = {archive_format.MANIFEST: manifest, "media/1.png": rng.randbytes(50)}
        return zip_input(rng, {top + name: data for name, data in parts.items()})

    def check(self, data: bytes) -> None:
        manifest = archive_format.check_archive(
            file := as_file(data), MAX_FILE_BYTES, MAX_TOTAL_BYTES
        )
        if isinstance(manifest, str):
            return
        for question in manifest.pack.questions():
            expect({question.picture, question.audio} - {"", *manifest.media}, set())
            if not question.problem:
                expect(type(question.right_answers), list)
        for entry in manifest.media.values():
            expect(len(read_entry(ZipFile(BytesIO(file)), entry.path)) <= MAX_FILE_BYTES, True)


class GameTarget:
    def example(self, rng: Random) -> bytes:
        manifest = GAME_MANIFEST | {"picture": "art/card.svg", "slug": rng.choice(["", "cards"])}
        parts = {
            "gamesite.json": json.dumps(manifest).encode(),
            PAGE: b'<script src="a.js"></script>',
            "art/card.svg": b"<svg/>",
            "a.js": b"1",
            rng.choice(["b.js", ".env", "é/b.js", "art\\b.png"]): b"1",
        }
        top = rng.choice(["", "dist/"])
        return zip_input(rng, {top + name: data for name, data in parts.items()})

    def check(self, data: bytes) -> None:
        try:
            package = read_zip(as_file(data), Limits(5, MAX_FILE_BYTES, MAX_TOTAL_BYTES))
        except BadGameError as error:
            str(error).encode(errors="replace")
            return
        package.digest()
        expect(PAGE in package.files, True)
        expect(sum(map(len, package.files.values())) <= MAX_TOTAL_BYTES, True)
        for path in package.files:
            expect([part for part in path.split("/") if part[:1] in ("", ".")], [])
