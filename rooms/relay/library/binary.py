"""A binary frame: a header's length in two bytes, the header as JSON, and the message's bytes."""

import msgspec
from django.utils.translation import gettext as _

from rooms.exceptions import RefusalError
from rooms.relay.library.protocol import INVALID
from rooms.transport.framing import BINARY_OPCODE, Frames, frame

LENGTH_BYTES = 2
MAX_HEADER_BYTES = 512
DEFAULT_KIND = "Uint8Array"
# What JavaScript makes of the bytes, and the size of its elements.
KINDS = {
    **dict.fromkeys(["ArrayBuffer", "DataView", "Uint8Array", "Int8Array", "Uint8ClampedArray"], 1),
    **dict.fromkeys(["Int16Array", "Uint16Array"], 2),
    **dict.fromkeys(["Int32Array", "Uint32Array", "Float32Array"], 4),
    **dict.fromkeys(["Float64Array", "BigInt64Array", "BigUint64Array"], 8),
}


def binary_frame(header: object, data: bytes) -> Frames:
    text = msgspec.json.encode(header)
    return frame(len(text).to_bytes(LENGTH_BYTES) + text + data, BINARY_OPCODE)


def split_binary(payload: bytes) -> tuple[bytes, bytes]:
    """The header and the message's bytes."""
    size = int.from_bytes(payload[:LENGTH_BYTES])
    if size > MAX_HEADER_BYTES or LENGTH_BYTES + size > len(payload):
        raise RefusalError(INVALID, _("A binary frame must start with the length of its header."))
    return payload[LENGTH_BYTES : LENGTH_BYTES + size], payload[LENGTH_BYTES + size :]


def check_kind(kind: str, data: bytes) -> None:
    """Or every receiver would fail to build the array."""
    if kind not in KINDS or len(data) % KINDS[kind]:
        raise RefusalError(INVALID, _("These bytes do not make an array of that kind."))
