"""Animations and treasures. Actors are seen from above, facing east."""

import math

from nightwatch.art.painter import SHADOW, Drawing, Painter, ring

OUTLINE = "#0b0d1c"
SKIN = "#f2c29b"
GOLD, DARK_GOLD, PALE_GOLD = "#ffcc33", "#b57d0c", "#fff2b0"


def feet(pen: Painter, phase: float, colour: str) -> float:
    stride = 11 * math.sin(math.tau * phase)
    pen.oval(32 + stride, 24, 9, 5, colour)
    pen.oval(32 - stride, 40, 9, 5, colour)
    return stride


def thief(pen: Painter, phase: float) -> None:
    stride = feet(pen, phase, "#15162b")
    pen.disc(15, 33, 13.5, OUTLINE)
    pen.disc(15, 33, 12, "#c79a5b")
    pen.disc(12, 30, 6, "#dcb57a")
    for y, swing in ((13, -stride), (51, stride)):
        pen.disc(37 + swing * 0.7, y, 5.5, OUTLINE)
        pen.disc(37 + swing * 0.7, y, 4, "#e9e7f5")
    pen.oval(30, 32, 12.5, 21.5, OUTLINE)
    pen.oval(30, 32, 11, 20, "#f4f2ff")
    for y, half in ((17, 6), (24, 9.5), (40, 9.5), (47, 6)):
        pen.line("#23243f", 3.5, 31 - half, y, 29 + half, y)
    pen.disc(37, 32, 13, OUTLINE)
    pen.disc(38, 32, 11, SKIN)
    pen.line("#15162b", 6, 42, 24, 45, 32, 42, 40)
    for eye in (27.5, 36.5):
        pen.disc(44.5, eye, 2, "#ffffff")
    pen.oval(33, 32, 9.5, 11.5, "#e5384f")
    pen.disc(30, 32, 4, "#ff8494")


def guard(pen: Painter, phase: float) -> None:
    stride = feet(pen, phase, "#101430")
    pen.disc(33 - stride * 0.7, 11, 5.5, OUTLINE)
    pen.disc(33 - stride * 0.7, 11, 4, SKIN)
    pen.line(OUTLINE, 11, 30, 49, 45, 46)
    pen.line("#3d74e8", 8, 30, 49, 45, 46)
    pen.line(OUTLINE, 8, 46, 45, 58, 42)
    pen.line("#cfd6e6", 5, 48, 44.5, 58, 42)
    pen.disc(59, 42, 3.5, PALE_GOLD)
    pen.disc(47, 46, 4, SKIN)
    pen.oval(28, 32, 13.5, 23.5, OUTLINE)
    pen.oval(28, 32, 12, 22, "#3d74e8")
    for y in (12, 48):
        pen.box(23, y, 10, 4, GOLD, 2)
    pen.oval(39, 32, 11, 10.5, OUTLINE)
    pen.disc(31, 32, 14, OUTLINE)
    pen.disc(31, 32, 12.5, "#dfe8ff")
    pen.disc(30.5, 32, 10, "#27469f")
    pen.disc(39, 32, 3.2, GOLD)


def fallen_guard(pen: Painter, phase: float) -> None:
    for colour, width in ((OUTLINE, 11), ("#27469f", 8)):
        pen.line(colour, width, 7, 21, 24, 30, 7, 44)
    for colour, width in ((OUTLINE, 9), ("#3d74e8", 6)):
        pen.line(colour, width, 29, 10, 38, 32, 42, 55)
    pen.oval(31, 32, 14.5, 12.5, OUTLINE)
    pen.oval(31, 32, 13, 11, "#3d74e8")
    pen.disc(49, 32, 10, OUTLINE)
    pen.disc(49, 32, 8.5, SKIN)
    for y in (28.5, 35.5):
        pen.line(OUTLINE, 1.5, 50, y - 1.5, 50, y + 1.5)
    for x, y in ring(3, 11, phase / 3):
        star(pen, x + 16, y, 5, GOLD)


def camera(pen: Painter, phase: float) -> None:
    pen.disc(30, 32, 14, OUTLINE)
    pen.disc(30, 32, 12, "#5d6482")
    pen.box(15, 21, 38, 22, OUTLINE, 6)
    pen.box(17, 23, 29, 18, "#eef1fa", 5)
    pen.box(46, 25, 6, 14, "#58e0ff", 2)
    pen.disc(25, 32, 4, "#ff3d57" if phase < 0.5 else "#7a2c3a")


def exit_sign(pen: Painter, phase: float) -> None:
    pen.box(3, 3, 58, 58, "#0d3b2a", 10)
    pen.box(6, 6, 52, 52, "#1fae6b", 8)
    pen.box(17, 13, 24, 38, "#f0fff6", 3)
    pen.box(21, 17, 20, 34, "#0d3b2a")
    tip = 48 + 3 * math.sin(math.tau * phase)
    pen.line("#f0fff6", 4.5, tip - 19, 33, tip, 33)
    pen.line("#f0fff6", 4.5, tip - 7, 26, tip + 1, 33, tip - 7, 40)


def smoke(pen: Painter, phase: float) -> None:
    for radius, size, colour, way in ((19, 12, "#a9aec9", 1), (11, 12, "#cfd3e6", -1)):
        for x, y in ring(7, radius, way * phase / 7):
            pen.disc(x, y, size, colour)
    pen.disc(31, 30, 11, "#e6e8f5")


def water(pen: Painter, phase: float) -> None:
    pen.fill("#2c72b8")
    for number, (x, y) in enumerate(((16, 12), (45, 27), (21, 44), (48, 56))):
        swell = math.sin(math.tau * (phase + number / 4))
        half = 7 + 3 * swell
        pen.line("#8cc8f590", 2, x - half, y, x, y + 1.5 * swell, x + half, y)


def star(pen: Painter, x: float, y: float, size: float, colour: str) -> None:
    waist = size / 3.5
    corners = [(0, -size), (waist, -waist), (size, 0), (waist, waist)]
    corners += [(-dx, -dy) for dx, dy in corners]
    pen.shape(colour, *(value for dx, dy in corners for value in (x + dx, y + dy)))


def portrait(pen: Painter) -> None:
    pen.box(12, 8, 44, 54, SHADOW, 3)
    pen.box(9, 4, 46, 55, DARK_GOLD, 3)
    pen.box(11, 6, 42, 51, GOLD, 2)
    pen.box(16, 11, 32, 41, "#3f7f78")
    pen.oval(32, 28, 10, 13, "#4a2a1c")
    pen.shape("#8c2440", 18, 52, 23, 38, 41, 38, 46, 52)
    pen.oval(32, 27, 6.5, 8.5, SKIN)
    pen.line("#a8533f", 1.2, 29.5, 31, 32, 32, 35, 30.5)
    for x in (29.5, 34.5):
        pen.disc(x, 25.5, 1, OUTLINE)


def diamond(pen: Painter) -> None:
    pen.shape("#0f5b8a", 6, 25, 19, 9, 45, 9, 58, 25, 32, 59)
    pen.shape("#58e0ff", 9, 25, 20, 11, 44, 11, 55, 25, 32, 55)
    pen.shape("#c9f6ff", 22, 25, 32, 11, 42, 25)
    pen.shape("#9aeeff", 22, 25, 42, 25, 32, 55)
    pen.shape("#2fb4e6", 42, 25, 55, 25, 32, 55)
    star(pen, 19, 16, 8, "#ffffff")


def crown(pen: Painter) -> None:
    pen.shape(DARK_GOLD, 10, 54, 5, 17, 21, 30, 32, 8, 43, 30, 59, 17, 54, 54)
    pen.shape(GOLD, 12, 51, 9, 23, 22, 34, 32, 13, 42, 34, 55, 23, 52, 51)
    pen.box(11, 44, 42, 3, DARK_GOLD)
    for x, y in ((7, 17), (32, 9), (57, 17)):
        pen.disc(x, y, 4.5, PALE_GOLD)
    pen.disc(32, 36, 5, "#e5384f")


def vase(pen: Painter) -> None:
    for colour, grow in (("#1d2f78", 2), ("#f2f6ff", 0)):
        pen.oval(32, 37, 17 + grow, 18 + grow, colour)
        pen.box(26 - grow, 9, 12 + 2 * grow, 14, colour)
        pen.box(21 - grow, 6 - grow, 22 + 2 * grow, 5 + 2 * grow, colour, 2)
        pen.box(23 - grow, 52, 18 + 2 * grow, 6 + grow, colour, 2)
    pen.line("#2f55d4", 3, 17, 37, 22, 31, 27, 42, 32, 31, 37, 42, 42, 31, 47, 37)


def orchid(pen: Painter) -> None:
    pen.shape("#b85c2e", 21, 44, 43, 44, 40, 61, 24, 61)
    pen.line("#52d273", 3, 32, 44, 32, 26)
    for x, y in ring(5, 11, -0.25):
        pen.disc(x, y - 9, 9.5, "#8a1f78")
    for x, y in ring(5, 11, -0.25):
        pen.disc(x, y - 9, 8, "#ff8ae0")
    pen.disc(32, 23, 5.5, PALE_GOLD)


def duck(pen: Painter) -> None:
    pen.shape("#ff7a2e", 49, 16, 62, 21, 49, 26)
    for colour, grow in ((DARK_GOLD, 2), (GOLD, 0)):
        pen.oval(30, 42, 21 + grow, 14 + grow, colour)
        pen.disc(40, 20, 11 + grow, colour)
        pen.shape(colour, 5 - grow, 26 - 2 * grow, 22, 34, 11 - grow, 45)
    pen.oval(27, 42, 11, 6, PALE_GOLD)
    pen.disc(43, 18, 2, OUTLINE)


def trophy(pen: Painter) -> None:
    for side in (-1, 1):
        pen.line(DARK_GOLD, 4, 32 + side * 14, 14, 32 + side * 24, 16, 32 + side * 12, 33)
    pen.box(28, 34, 8, 16, DARK_GOLD)
    pen.box(19, 49, 26, 9, "#6b3f1f", 2)
    pen.oval(32, 22, 16, 18, GOLD)
    pen.box(14, 4, 36, 8, PALE_GOLD, 3)
    star(pen, 32, 24, 8, DARK_GOLD)


def key(pen: Painter) -> None:
    for colour, grow in ((DARK_GOLD, 3), (GOLD, 0)):
        pen.disc(20, 20, 13 + grow / 2, colour)
        pen.line(colour, 6 + grow, 26, 26, 54, 54)
        pen.line(colour, 5 + grow, 52, 52, 45, 59)
        pen.line(colour, 5 + grow, 43, 43, 37, 49)
    pen.disc(19, 19, 5.5, "#5a3d05")


def evidence(pen: Painter) -> None:
    pen.box(6, 11, 24, 12, "#b98633", 3)
    pen.box(6, 16, 52, 38, "#b98633", 3)
    pen.box(11, 18, 42, 10, "#ffffff")
    pen.box(6, 23, 52, 32, "#f0c36b", 3)
    pen.box(17, 33, 30, 12, "#e5384f", 2)
    pen.box(21, 37.5, 22, 3, "#ffe5e9")


def money(pen: Painter) -> None:
    for y in (33, 23, 13):
        pen.box(6, y, 52, 22, "#14532d", 3)
        pen.box(8, y + 1.5, 48, 17, "#7ee2a0", 2)
    pen.oval(32, 23, 9, 6, "#2f9e5b")
    pen.box(28, 13, 8, 42, "#fff6dc")


TREASURES: list[Drawing] = [diamond, crown, vase, orchid, duck, trophy, key, evidence, money]
