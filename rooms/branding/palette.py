"""Makes the accent tokens of tokens.css from any colour, so that all of them can be read."""

from collections.abc import Callable
from colorsys import hls_to_rgb, rgb_to_hls
from typing import NamedTuple

# The minimums of WCAG 2: for text, for the shapes of controls, and for text at level AAA.
TEXT, SHAPE, STRONG = 4.5, 3, 7
WHITE, INK = "#ffffff", "#12162b"
STEPS = 200


class Theme(NamedTuple):
    # Of --page, --surface and --sunken, the one that is closest to the text's colour.
    background: str
    muted: str
    soft_lightness: float


LIGHT = Theme("#efeae0", "#5d5975", 0.95)
DARK = Theme("#1a1d36", "#a9abcb", 0.24)
# The quiz's projector, which is dark in both themes.
SCREEN = Theme("#212650", "#b4b6d8", 0.29)


def channels(colour: str) -> list[float]:
    return [value / 255 for value in bytes.fromhex(colour.removeprefix("#"))]


def luminance(colour: str) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def lightness(colour: str) -> float:
    return rgb_to_hls(*channels(colour))[1]


def with_lightness(colour: str, value: float) -> str:
    hue, _, saturation = rgb_to_hls(*channels(colour))
    return "#" + bytes(round(each * 255) for each in hls_to_rgb(hue, value, saturation)).hex()


def nearest(colour: str, suits: Callable[[str], bool], target: float | None = None) -> str:
    """The suitable shade of `colour` that is closest to a lightness, by default its own."""
    start = lightness(colour) if target is None else target
    values = sorted((step / STEPS for step in range(STEPS + 1)), key=lambda each: abs(each - start))
    return next(filter(suits, (with_lightness(colour, value) for value in (start, *values))))


def text_on(colour: str) -> str:
    return WHITE if contrast(WHITE, colour) >= TEXT else INK


def palette(colour: str, theme: Theme) -> dict[str, str]:
    def stands_out(shade: str) -> bool:
        is_visible = contrast(shade, theme.background) >= SHAPE
        return is_visible and contrast(shade, text_on(shade)) >= TEXT

    accent = nearest(colour, stands_out)
    soft = nearest(colour, lambda shade: contrast(shade, theme.muted) >= TEXT, theme.soft_lightness)
    behind_text = (soft, theme.background)
    return {
        "accent": accent,
        "accent-edge": with_lightness(accent, lightness(accent) * 0.65),
        "accent-soft": soft,
        "accent-text": nearest(
            colour, lambda shade: all(contrast(shade, each) >= TEXT for each in behind_text)
        ),
        "on-accent": text_on(accent),
    }


def deep_palette(colour: str) -> dict[str, str]:
    """Backgrounds for white and yellow text, as in the admin and in a party."""
    accent = nearest(colour, lambda shade: contrast(shade, WHITE) >= STRONG)
    darker = with_lightness(accent, lightness(accent) * 0.7)
    return {"accent-deep": accent, "accent-deeper": darker}


def stylesheet(colour: str) -> str:
    screen = {f"screen-{name}": value for name, value in palette(colour, SCREEN).items()}
    light, dark = palette(colour, LIGHT) | screen | deep_palette(colour), palette(colour, DARK)
    return (
        f"{rule(':root', light)}\n@media (prefers-color-scheme: dark) {{ {rule(':root', dark)} }}\n"
    )


def rule(selector: str, tokens: dict[str, str]) -> str:
    declarations = " ".join(f"--{name}: {value};" for name, value in tokens.items())
    return f"{selector} {{ {declarations} }}"
