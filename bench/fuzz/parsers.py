"""Differential fuzz targets that need no room: each must agree with a reference implementation."""

import json
import struct
from contextlib import suppress
from random import Random
from typing import Any

from websockets.frames import Frame, Opcode
from websockets.streams import StreamReader

from rooms import jsontext
from rooms.exceptions import RefusalError
from rooms.relay import protocol, rules
from rooms.relay.library import binary, client_frames
from rooms.relay.library.protocol import BinaryMessage
from rooms.transport.framing import payloads, split_texts

MAX_FRAME_BYTES = 300


def expect(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"{actual!r} should be {expected!r}.")


class MergeTarget:
    """Each line is the body of a request to change a relay room's data."""

    def example(self, rng: Random) -> bytes:
        def value(depth: int) -> object:
            if depth and rng.random() < 0.6:
                return {key: value(depth - 1) for key in rng.sample("abé", 2)}
            return rng.choice([[], [1, {"a": 2}], "text", 1.5, None])

        changes = ({"data": {"a": value(3)}, "merge": rng.random() < 0.8} for _ in range(4))
        return "\n".join(map(json.dumps, changes)).encode()

    def check(self, data: bytes) -> None:
        state = rules.EMPTY
        for line in data.split(b"\n"):
            with suppress(RefusalError):
                change = jsontext.decode(line, protocol.DataChange, "invalid_data", envelope=1)
                patch = protocol.read_data(change.data)
                old, new = parsed(state), parsed(patch)
                state = (rules.merge if change.merge else rules.overwrite)(state, patch)
                expect(parsed(state), reference_merge(old, new) if change.merge else old | new)
                expect(rules.split_saved(rules.join_saved(state, "hub")), (state, "hub"))


def parsed(text: bytes) -> Any:
    return json.loads(text, parse_int=lambda digits: digits.replace("-0", "0"), parse_float=str)


def reference_merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: reference_merge(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) and isinstance(new, list) else new


class FramesTarget:
    """`split_texts` must read the same messages as the websockets package."""

    def example(self, rng: Random) -> bytes:
        opcodes = rng.choices([Opcode.TEXT, Opcode.BINARY, Opcode.CONT], [8, 1, 1], k=3)
        texts = (rng.choice("aé😀") * rng.choice([0, 1, 63, 125, 126, 300]) for _ in opcodes)
        frames = map(Frame, opcodes, map(str.encode, texts))
        return b"".join(frame.serialize(mask=True) for frame in frames)

    def check(self, data: bytes) -> None:
        texts, rest = split_texts(data, MAX_FRAME_BYTES)
        stream = StreamReader()
        stream.feed_data(data)
        stream.feed_eof()
        for text in texts:
            try:
                next(Frame.parse(stream.read_exact, mask=True, max_size=MAX_FRAME_BYTES))
            except StopIteration as done:
                expect(done.value, Frame(Opcode.TEXT, text))
        expect(rest, stream.buffer)


class BinaryTarget:
    """A library client's binary frame is refused, or its bytes reach the others unchanged."""

    def example(self, rng: Random) -> bytes:
        kind, to = rng.choice(list(binary.KINDS)), rng.choice([None, "host", "é" * 300])
        header = json.dumps({"t": "send", "n": rng.randrange(9), "kind": kind, "to": to}).encode()
        return struct.pack("!H", len(header)) + header + rng.randbytes(rng.choice([0, 3, 8, 200]))

    def check(self, data: bytes) -> None:
        with suppress(RefusalError):
            request = client_frames.read_binary(data)
            header, content = reference_split(data)
            expect((request.kind, request.data), (header.get("kind", "Uint8Array"), content))
            expect(len(content) % binary.KINDS[request.kind], 0)
            [sent] = payloads(binary.binary_frame(BinaryMessage("a", request.kind), request.data))
            header, content = reference_split(sent)
            expect((header["kind"], content), (request.kind, request.data))


def reference_split(frame: bytes) -> tuple[Any, bytes]:
    [size] = struct.unpack_from("!H", frame)
    [header] = struct.unpack_from(f"{size}s", frame, 2)
    return json.loads(header, parse_int=str), frame[2 + size :]
