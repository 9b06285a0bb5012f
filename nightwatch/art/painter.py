"""Shapes on a cell of 64 by 64, drawn large and then reduced, which smooths their edges."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random

from PIL import Image, ImageDraw

CELL = 64
ZOOM = 4
SHADOW = "#00000048"


class Painter:
    def __init__(self, seed: str) -> None:
        self.image = Image.new("RGBA", (CELL * ZOOM, CELL * ZOOM))
        self.rng = Random(seed)

    def fill(self, colour: str) -> None:
        self.box(0, 0, CELL, CELL, colour)

    def box(self, x: float, y: float, w: float, h: float, colour: str, radius: float = 0) -> None:
        corners = (x * ZOOM, y * ZOOM, (x + w) * ZOOM - 1, (y + h) * ZOOM - 1)
        self._paint(lambda draw: draw.rounded_rectangle(corners, radius * ZOOM, colour))

    def oval(self, x: float, y: float, rx: float, ry: float, colour: str) -> None:
        corners = [ZOOM * each for each in (x - rx, y - ry, x + rx, y + ry)]
        self._paint(lambda draw: draw.ellipse(corners, colour))

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.oval(x, y, radius, radius, colour)

    def shape(self, colour: str, *points: float) -> None:
        self._paint(lambda draw: draw.polygon([ZOOM * each for each in points], colour))

    def line(self, colour: str, width: float, *points: float) -> None:
        path, thickness = [ZOOM * each for each in points], round(width * ZOOM)

        def stroke(draw: ImageDraw.ImageDraw) -> None:
            draw.line(path, colour, thickness, joint="curve")
            for end in (path[:2], path[-2:]):
                draw.circle(end, thickness / 2, colour)

        self._paint(stroke)

    def scatter(self, count: int, margin: float = 3) -> Iterator[tuple[float, float]]:
        for _ in range(count):
            yield self.rng.uniform(margin, CELL - margin), self.rng.uniform(margin, CELL - margin)

    def specks(self, count: int, radius: float, *colours: str) -> None:
        for x, y in self.scatter(count, radius + 1):
            self.disc(x, y, radius * self.rng.uniform(0.6, 1), self.rng.choice(colours))

    def _paint(self, stroke: Callable[[ImageDraw.ImageDraw], None]) -> None:
        layer = Image.new("RGBA", self.image.size)
        stroke(ImageDraw.Draw(layer))
        self.image.alpha_composite(layer)


Drawing = Callable[[Painter], None]


def ring(count: int, radius: float, turn: float = 0) -> Iterator[tuple[float, float]]:
    """Points round the middle of the cell."""
    for number in range(count):
        angle = math.tau * (number / count + turn)
        yield CELL / 2 + radius * math.cos(angle), CELL / 2 + radius * math.sin(angle)


def strip(drawings: Sequence[Drawing], seed: str) -> Image.Image:
    sheet = Image.new("RGBA", (CELL * len(drawings), CELL))
    for number, drawing in enumerate(drawings):
        drawing(pen := Painter(f"{seed} {number}"))
        sheet.paste(pen.image.reduce(ZOOM), (CELL * number, 0))
    return sheet
