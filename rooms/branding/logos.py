"""Redraws an uploaded logo, so that nothing but its pixels is kept. It runs in a child process."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageOps, ImageStat

from rooms.branding.palette import INK, WHITE
from rooms.files.media import Cause, MediaError
from rooms.files.pictures import clean_picture, is_picture

LOGO_SIZE, ICON_SIZE = (576, 192), (384, 384)
# The mean grey, from 0 to 255, above which a logo needs a dark background.
LIGHT_LOGO = 200


class Logo(NamedTuple):
    logo: bytes
    icon: bytes


def clean_logo(data: bytes) -> Logo | Cause:
    if not is_picture(data):
        return "unknown_format"
    try:
        picture = Image.open(BytesIO(clean_picture(data).small)).convert("RGBA")
    except MediaError as error:
        return error.cause
    logo = with_background(picture)
    background = logo.getpixel((0, 0))
    icon = Image.new("RGB", ICON_SIZE, background)
    inner = scaled(logo, ICON_SIZE)
    icon.paste(inner, ((icon.width - inner.width) // 2, (icon.height - inner.height) // 2))
    return Logo(png(scaled(logo, LOGO_SIZE)), png(icon))


def with_background(picture: Image.Image) -> Image.Image:
    """A transparent logo would vanish in one of the themes."""
    alpha = picture.getchannel("A")
    if ImageStat.Stat(alpha).extrema[0][0] == 255:
        return picture.convert("RGB")
    is_light = alpha.getbbox() and ImageStat.Stat(picture.convert("L"), alpha).mean[0] > LIGHT_LOGO
    picture = ImageOps.expand(picture.crop(alpha.getbbox()), min(picture.size) // 10, (0, 0, 0, 0))
    result = Image.new("RGB", picture.size, INK if is_light else WHITE)
    result.paste(picture, mask=picture)
    return result


def scaled(picture: Image.Image, box: tuple[int, int]) -> Image.Image:
    """`ImageOps.contain` fails where a side would shrink to nothing."""
    scale = min(box[0] / picture.width, box[1] / picture.height)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS)


def png(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()
