"""What is kept of an uploaded file, and what is refused."""

import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image

from buzzar.packs.media.audio import ogg_checksum
from buzzar.packs.media.cleaning import clean_file
from tests.support.pack_editing import MP3_FRAME, picture, wav

SECRET = b"Vivaldi"


def opened(data):
    return Image.open(BytesIO(data))


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_is_turned_upright_scaled_and_stripped(image_format):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: SECRET.decode()})
    original = picture(image_format, (2000, 100), exif=exif, comment=SECRET, xmp=SECRET)
    assert SECRET in original
    clean = clean_file(original + SECRET)
    assert (opened(clean.data).size, opened(clean.small).size) == ((96, 1920), (32, 640))
    assert (clean.content_type, opened(clean.data).format) == ("image/webp", "WEBP")
    assert SECRET not in clean.data + clean.small
    assert not opened(clean.data).getexif()


@pytest.mark.parametrize(
    ("mode", "colour", "image_format", "expected"),
    [
        ("RGBA", (0, 0, 255, 128), "PNG", (0, 0, 255, 128)),
        ("I;16", 0x8000, "PNG", (128, 128, 128, 255)),
        ("1", 1, "PNG", (255, 255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0, 255)),
        ("RGB", (0, 128, 0), "GIF", (0, 128, 0, 255)),
    ],
)
def test_a_picture_keeps_its_colours(mode, colour, image_format, expected):
    Image.new(mode, (16, 16), colour).save(file := BytesIO(), image_format)
    pixel = opened(clean_file(file.getvalue()).data).convert("RGBA").getpixel((8, 8))
    assert pixel == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(("frames", "kept"), [(3, 3), (301, 1)])
def test_a_short_animation_stays_one_but_not_on_phones(frames, kept):
    more = [Image.new("RGB", (8, 8), ("blue", "white")[n % 2]) for n in range(frames - 1)]
    clean = clean_file(picture("GIF", (8, 8), save_all=True, append_images=more, duration=70))
    assert (opened(clean.data).n_frames, opened(clean.small).n_frames) == (kept, 1)


def png_that_claims(width, height):
    data = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def id3(payload):
    return b"ID3\3\0\0" + bytes(len(payload) >> shift & 0x7F for shift in (21, 14, 7, 0)) + payload


def test_an_mp3_keeps_only_its_frames():
    sound, last_tag = MP3_FRAME * 10, (b"TAG" + SECRET).ljust(128)
    cover = id3(SECRET + b"\xff\xd8\xff" + MP3_FRAME * 5)
    tagged = cover + bytes(9) + sound + id3(SECRET) + sound + b"APETAGEX" + SECRET + last_tag
    assert clean_file(tagged)[:2] == ("audio/mpeg", sound * 2)
    assert SECRET not in clean_file(sound[:-50] + last_tag).data


def test_a_wav_keeps_only_its_samples():
    plain, tag = wav(), b"LIST" + struct.pack("<I", len(SECRET)) + SECRET + b"\0"
    assert clean_file(plain[:36] + tag + plain[36:] + tag)[:2] == ("audio/wav", plain)


def ogg_page(lengths, body, flags=0, serial=1):
    page = bytearray(b"OggS\0" + struct.pack("<BqIIIB", flags, 0, serial, 0, 0, len(lengths)))
    page += bytes(lengths) + body
    page[22:26] = ogg_checksum(page)
    return bytes(page)


def ogg(head, tags):
    """The tags take two pages, and share the second with another packet."""
    tags = tags.ljust(300, b"\0")
    first, sound = ogg_page([len(head)], head, flags=2), ogg_page([5], b"sound")
    return first + ogg_page([255], tags[:255]) + ogg_page([45, 5], tags[255:] + b"setup", 1) + sound


@pytest.mark.parametrize(
    ("head", "start", "empty"),
    [(b"\x01vorbis", b"\x03vorbis", bytes(8) + b"\1"), (b"OpusHead", b"OpusTags", bytes(8))],
)
def test_an_oggs_tags_are_blanked(head, start, empty):
    clean = clean_file(ogg(head, start + SECRET * 40))
    assert clean[:2] == ("audio/ogg", ogg(head, start + empty))


def test_the_ogg_checksum_is_that_of_its_specification():
    # The check value of CRC-32/CKSUM, which differs only by its final inversion.
    assert int.from_bytes(ogg_checksum(b"123456789"), "little") == 0x765E7680 ^ 0xFFFFFFFF


def box(name, *parts):
    return struct.pack(">I", 8 + len(body := b"".join(parts))) + name + body


def m4a(handler=b"soun", codec=b"mp4a"):
    media = box(b"mdia", box(b"hdlr", bytes(8), handler, bytes(12), SECRET), box(b"minf", codec))
    movie = box(b"moov", box(b"trak", media, box(b"udta", SECRET)), box(b"udta", SECRET))
    return box(b"ftyp", b"M4A ") + movie + box(b"uuid", SECRET) + box(b"mdat", b"sound")


def test_an_m4as_tags_are_blanked_and_its_sound_does_not_move():
    clean = clean_file(m4a() + (b"TAG" + SECRET).ljust(128))
    assert (clean.content_type, SECRET in clean.data) == ("audio/mp4", False)
    assert clean.data.index(b"mdatsound") == m4a().index(b"mdatsound")


REFUSED = {
    "empty": (b"", "unknown_format"),
    "SVG": (b"<svg xmlns='http://www.w3.org/2000/svg'><script/></svg>", "unknown_format"),
    "TIFF": (picture("TIFF"), "unknown_format"),
    "HEIC": (box(b"ftyp", b"heic"), "unknown_format"),
    "Apple Lossless": (m4a(codec=b"alac"), "unknown_format"),
    "only sync bytes": (b"\xff" * 100_000, "unknown_format"),
    "half a JPEG": (picture("JPEG", (300, 300))[:900], "damaged"),
    "half an M4A": (m4a()[:60], "damaged"),
    "a WAV without samples": (wav()[:36], "damaged"),
    "only a tag": (id3(SECRET), "damaged"),
    "a large PNG": (png_that_claims(6000, 6000), "too_many_pixels"),
    "a huge PNG": (png_that_claims(100_000, 100_000), "too_many_pixels"),
    "a video": (m4a(handler=b"vide"), "not_only_audio"),
    "chained Oggs": (ogg(b"OpusHead", b"") * 2, "not_only_audio"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_other_files_are_refused_with_a_cause(name):
    data, cause = REFUSED[name]
    assert clean_file(data) == cause


@pytest.mark.parametrize(("mode", "count"), [("RGB", 1), ("RGBA", 1), ("RGBA", 3)])
def test_an_exported_picture_is_not_encoded_again(mode, count):
    first, *others = (
        Image.merge(mode, [Image.effect_mandelbrot((40, 40), (-2, -1, 1, 1), 9 + n)] * len(mode))
        for n in range(count)
    )
    first.save(file := BytesIO(), "PNG", save_all=True, append_images=others)
    stored = clean_file(file.getvalue()).data
    assert clean_file(stored, is_exported=True).data == stored != clean_file(stored).data


def test_a_picture_in_an_export_is_still_stripped_and_scaled():
    for data in (picture("WEBP", xmp=SECRET), picture("WEBP") + SECRET):
        assert SECRET not in clean_file(data, is_exported=True).data
    wide = clean_file(picture("WEBP", (2000, 100)), is_exported=True)
    assert opened(wide.data).size == (1920, 96)
