"""Checks a clip's container, and removes its tags: a title, artist or cover gives the answer away.

The sound itself is copied as it is.
"""

import struct
import zlib
from collections.abc import Iterator

from rooms.files.media import CleanFile, MediaError


def clean_audio(data: bytes) -> CleanFile:
    try:
        if data.startswith(b"RIFF") and data[8:12] == b"WAVE":
            return CleanFile("audio/wav", clean_wav(data))
        if data.startswith(b"OggS"):
            return CleanFile("audio/ogg", clean_ogg(data))
        if data[4:8] == b"ftyp":
            return CleanFile("audio/mp4", clean_m4a(data))
        return CleanFile("audio/mpeg", clean_mp3(data))
    except (struct.error, IndexError):
        raise MediaError("damaged") from None


# MP3: only the frames are kept.

KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
# By the header's version bits: MPEG 2.5, reserved, MPEG 2 and MPEG 1.
SAMPLE_RATES = (
    (11025, 12000, 8000, 0),
    (0,) * 4,
    (22050, 24000, 16000, 0),
    (44100, 48000, 32000, 0),
)
# So many frames in a row are no coincidence.
MIN_RUN = 4
MAX_FALSE_STARTS = 50_000


def frame_length(data: bytes, at: int) -> int:
    """0 unless a whole Layer III frame starts there."""
    if at + 4 > len(data) or data[at] != 0xFF or data[at + 1] & 0xE6 != 0xE2:
        return 0
    version, flags = data[at + 1] >> 3 & 3, data[at + 2]
    kilobits, rate = KILOBITS[version == 3][flags >> 4], SAMPLE_RATES[version][flags >> 2 & 3]
    if not kilobits or not rate:
        return 0
    length = (144_000 if version == 3 else 72_000) * kilobits // rate + (flags >> 1 & 1)
    return length if at + length <= len(data) else 0


def clean_mp3(data: bytes) -> bytes:
    runs, at, tag_bytes = [], 0, 0
    for _try in range(MAX_FALSE_STARTS):
        while data.startswith(b"ID3", at) and at + 10 <= len(data):
            size = sum(
                (byte & 0x7F) << 7 * (3 - n) for n, byte in enumerate(data[at + 6 : at + 10])
            )
            at, tag_bytes = at + 10 + size, tag_bytes + 10 + size
        start, count = at, 0
        while length := frame_length(data, at):
            at, count = at + length, count + 1
        if count >= MIN_RUN:
            # The last frame of a clip that was cut and then tagged reaches into the tag.
            has_last_tag = data[-128:-125] == b"TAG"
            runs.append(data[start : min(at, len(data) - 128) if has_last_tag else at])
        elif (at := data.find(b"\xff", start + 1)) < 0:
            break
    sound = b"".join(runs)
    if not sound or len(sound) < (len(data) - tag_bytes) / 4:
        raise MediaError("damaged" if tag_bytes else "unknown_format")
    return sound


# WAV: only the chunks that describe and hold the samples are kept.

# Integers, floats, A-law, µ-law, and the extensible header.
WAV_FORMATS = (1, 3, 6, 7, 0xFFFE)


def clean_wav(data: bytes) -> bytes:
    chunks, at = {}, 12
    while at + 8 <= len(data) and b"data" not in chunks:
        name, size = struct.unpack_from("<4sI", data, at)
        if name in (b"fmt ", b"data"):
            chunks[name] = data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    if len(chunks.get(b"fmt ", b"")) < 16 or not chunks.get(b"data"):
        raise MediaError("damaged")
    if struct.unpack_from("<H", chunks[b"fmt "])[0] not in WAV_FORMATS:
        raise MediaError("unknown_format")
    body = b"".join(
        name + struct.pack("<I", len(chunk)) + chunk + bytes(len(chunk) % 2)
        for name, chunk in chunks.items()
    )
    return b"RIFF" + struct.pack("<I", 4 + len(body)) + b"WAVE" + body


# Ogg: the second packet holds the tags. It is blanked in place, so that no page moves.

# By how the first packet starts: a packet with no vendor and no tags.
EMPTY_COMMENTS = {
    b"\x01vorbis": b"\x03vorbis" + bytes(8) + b"\x01",
    b"OpusHea": b"OpusTags" + bytes(8),
}
REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def ogg_checksum(page: bytes | bytearray) -> bytes:
    """Ogg's CRC is zlib's with the bits in reverse order, and without its inversions."""
    crc = zlib.crc32(page.translate(REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4, "big").translate(REVERSED_BITS)


def ogg_pages(data: bytes) -> Iterator[bytearray]:
    at = 0
    while data.startswith(b"OggS", at) and at + 27 <= len(data):
        body = at + 27 + data[at + 26]
        end = body + sum(data[at + 27 : body])
        if end > len(data):
            return
        yield bytearray(data[at:end])
        at = end


def clean_ogg(data: bytes) -> bytes:
    first, *pages = list(ogg_pages(data)) or [bytearray(27)]
    if not pages:
        raise MediaError("damaged")
    if any(page[14:18] != first[14:18] or page[5] & 2 for page in pages):
        raise MediaError("not_only_audio")  # A second stream, with tags of its own.
    if not (blank := EMPTY_COMMENTS.get(bytes(first[28:35]))):
        raise MediaError("unknown_format")
    for page in pages[:-1]:
        lengths = page[27 : 27 + page[26]]
        last = next((n for n, length in enumerate(lengths) if length < 255), None)
        start, size = 27 + len(lengths), sum(lengths if last is None else lengths[: last + 1])
        page[start : start + size], blank = blank[:size].ljust(size, b"\0"), blank[size:]
        page[22:26] = bytes(4)
        page[22:26] = ogg_checksum(page)
        if last is not None:
            return b"".join([first, *pages])
    raise MediaError("damaged")


# M4A: boxes that can hold tags become empty `free` boxes, so that no offset changes.

CONTAINERS = (b"moov", b"trak", b"mdia", b"moof", b"traf")
TAG_BOXES = (b"udta", b"meta", b"uuid", b"free", b"skip", b"ID32")
MAX_DEPTH = 4


def clean_m4a(data: bytes) -> bytes:
    if data[8:12] in (b"heic", b"heix", b"mif1", b"avif"):  # Pictures in the same container.
        raise MediaError("unknown_format")
    clip = bytearray(data)
    handlers = set(blank_tag_boxes(clip, 0, len(clip), 0))
    if handlers != {b"soun"}:
        raise MediaError("not_only_audio" if handlers else "damaged")
    # Browsers other than Safari play neither Apple Lossless nor protected files.
    if not any(codec in clip for codec in (b"mp4a", b"Opus", b"fLaC")):
        raise MediaError("unknown_format")
    end = max(at for _name, _start, _body, at in boxes(clip, 0, len(clip)))
    return bytes(clip[:end])


def boxes(clip: bytearray, at: int, end: int) -> Iterator[tuple[bytes, int, int, int]]:
    """Each box's name, and where it starts, its body starts and it ends."""
    while at + 8 <= end and not clip.startswith((b"TAG", b"ID3", b"APETAGEX"), at):
        (size, name), body = struct.unpack_from(">I4s", clip, at), at + 8
        if size == 1:
            size, body = struct.unpack_from(">Q", clip, body)[0], body + 8
        size = size or end - at
        if not body <= at + size <= end:
            raise MediaError("damaged")
        yield name, at, body, at + size
        at += size


def blank_tag_boxes(clip: bytearray, start: int, end: int, depth: int) -> Iterator[bytes]:
    """Yields the kind of each track."""
    for name, at, body, box_end in boxes(clip, start, end):
        if name in TAG_BOXES:
            clip[at + 4 : at + 8], clip[body:box_end] = b"free", bytes(box_end - body)
        elif name == b"hdlr" and body + 24 <= box_end:
            yield bytes(clip[body + 8 : body + 12])
            clip[body + 24 : box_end] = bytes(box_end - body - 24)  # The track's name.
        elif name in CONTAINERS and depth < MAX_DEPTH:
            yield from blank_tag_boxes(clip, body, box_end, depth + 1)
