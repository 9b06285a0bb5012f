"""Re-encodes a picture as WebP, so that nothing but its pixels is kept."""

import warnings
from contextlib import suppress
from io import BytesIO
from typing import Any

from PIL import Image, ImageCms, ImageOps, ImageSequence

from rooms.files.media import CleanFile, MediaError

FORMATS = ["JPEG", "PNG", "WEBP", "GIF"]
# A JPEG that is not progressive is decoded at a fraction of its size, so a phone
# camera's largest fits.
MAX_JPEG_PIXELS = 110_000_000
MAX_PIXELS = 25_000_000
LARGE, SMALL, ANIMATED = 1920, 640, 800
# A longer animation keeps its first frame only.
MAX_FRAMES = 300
MAX_ANIMATION_PIXELS = 30_000_000
PIXEL_CHUNKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF")


def is_picture(data: bytes) -> bool:
    return data.startswith((b"\xff\xd8\xff", b"\x89PNG", b"GIF8")) or data[8:12] == b"WEBP"


def clean_picture(data: bytes, is_exported: bool = False) -> CleanFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            source = Image.open(BytesIO(data), formats=FORMATS)
            clean = reencode(source)
            # It has decoded in full and is as a site stores it. Encoding it again loses quality.
            if is_exported and has_only_pixels(data) and is_alike(source, clean.data):
                return clean._replace(data=data)
            return clean
    except (Image.DecompressionBombError, MemoryError):
        raise MediaError("too_many_pixels") from None
    except MediaError:
        raise
    except Exception:  # Pillow's decoders raise many kinds.
        raise MediaError("damaged") from None


def reencode(source: Image.Image) -> CleanFile:
    is_jpeg = source.format in ("JPEG", "MPO")
    is_cheap = is_jpeg and not source.info.get("progressive")
    if source.width * source.height > (MAX_JPEG_PIXELS if is_cheap else MAX_PIXELS):
        raise MediaError("too_many_pixels")
    if not is_jpeg and (frames := animation_frames(source)):
        durations = [frame.info.pop("duration") for frame in frames]
        data = webp(frames[0], save_all=True, append_images=frames[1:], duration=durations)
        return CleanFile("image/webp", data, webp(plain_pixels(frames[0], SMALL)))
    source.draft(None, fit(source, LARGE))
    ImageOps.exif_transpose(source, in_place=True)
    picture = plain_pixels(source, LARGE)
    return CleanFile("image/webp", webp(picture), webp(plain_pixels(picture, SMALL)))


def has_only_pixels(data: bytes) -> bool:
    """A WebP without metadata, unknown chunks or anything after its end."""
    header = b"RIFF" + (len(data) - 8).to_bytes(4, "little") + b"WEBP"
    if not data.startswith(header):
        return False
    at = len(header)
    while data[at : at + 4] in PIXEL_CHUNKS:
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        # A frame has 16 bytes of its own, and then chunks.
        at += 8 + (16 if data[at : at + 4] == b"ANMF" else size + size % 2)
    return at == len(data)


def is_alike(source: Image.Image, encoded: bytes) -> bool:
    """Whether it needed no scaling and kept its animation."""
    result = Image.open(BytesIO(encoded), formats=["WEBP"])
    moves = [getattr(each, "is_animated", False) for each in (source, result)]
    return source.size == result.size and moves[0] == moves[1]


def animation_frames(source: Image.Image) -> list[Image.Image]:
    """Empty for a still picture, or too long an animation."""
    count = getattr(source, "n_frames", 1)
    if not 1 < count <= min(MAX_FRAMES, MAX_ANIMATION_PIXELS // (source.width * source.height)):
        return []
    frames, size = [], source.size
    for frame in ImageSequence.Iterator(source):
        if frame.size != size:  # A GIF's later frame can enlarge it.
            raise MediaError("damaged")
        frames.append(plain_pixels(frame, ANIMATED))
        frames[-1].info["duration"] = int(frame.info.get("duration") or 100)
    return frames


def fit(picture: Image.Image, longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(picture.size))
    return max(1, round(picture.width * scale)), max(1, round(picture.height * scale))


def plain_pixels(source: Image.Image, longest_side: int) -> Image.Image:
    """A scaled copy in sRGB, without metadata."""
    profile = source.info.get("icc_profile")
    if source.mode == "I;16":  # `convert` would clip it to white.
        source = source.point(lambda value: value / 256)
    mode = "RGBA" if source.has_transparency_data else "RGB"
    picture = source if source.mode == mode else source.convert(mode)
    picture = picture.resize(fit(picture, longest_side), Image.Resampling.LANCZOS, reducing_gap=2)
    if profile:
        with suppress(ImageCms.PyCMSError):  # The profile is damaged, or not for RGB.
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(picture, BytesIO(profile), srgb, inPlace=True)
    picture.info = {}
    return picture


def webp(picture: Image.Image, **options: Any) -> bytes:
    picture.save(file := BytesIO(), "WEBP", quality=82, method=0 if options else 2, **options)
    return file.getvalue()
