"""The three sprite sheets. A cell's id is its sheet's first id plus its place in the list."""

from functools import partial

from nightwatch.art.painter import SHADOW, Drawing, Painter, ring

# A wall shows its face where the tile below it is open.
FACE = 34


# Museum


def marble(pen: Painter) -> None:
    pen.fill("#cfcadb")
    for corner in (0, 32):
        pen.box(corner, corner, 32, 32, "#c0bad1")
    pen.specks(14, 0.9, "#ffffff50", "#8d86a840")


def carpet(pen: Painter) -> None:
    pen.fill("#a8324a")
    for x, y in ((16, 16), (48, 48), (16, 48), (48, 16)):
        pen.shape("#c04a5c", x, y - 7, x + 7, y, x, y + 7, x - 7, y)


def parquet(pen: Painter) -> None:
    pen.fill("#6e4420")
    for row in range(4):
        for x in (-20, 12, 44) if row % 2 else (0, 32):
            shade = pen.rng.choice(["#c98f4e", "#bd8243", "#d39b5a"])
            pen.box(x + 0.5, row * 16 + 0.7, 31, 14.6, shade)
            pen.disc(x + 4, row * 16 + 8, 0.9, "#6e4420")


def gallery_wall(pen: Painter) -> None:
    pen.fill("#2e2852")


def gallery_face(pen: Painter) -> None:
    gallery_wall(pen)
    pen.box(0, FACE - 6, 64, 40, "#7466ad")
    pen.box(0, FACE - 6, 64, 2.5, "#a99de0")
    pen.box(0, 59, 64, 5, "#4a4080")


def painting(sky: str, land: str, pen: Painter) -> None:
    pen.box(14, 34, 36, 22, "#8a6a2a", 1.5)
    pen.box(17, 37, 30, 16, sky)
    pen.shape(land, 17, 53, 26, 42, 33, 49, 39, 45, 47, 53)
    pen.disc(41, 41, 2.2, "#fff2b0")


def showcase(pen: Painter) -> None:
    pen.box(5, 9, 57, 54, SHADOW, 5)
    pen.box(3, 3, 58, 57, "#4b3a63", 5)
    pen.box(7, 6, 50, 46, "#9fd9ea", 3)
    pen.oval(32, 31, 11, 9, "#6f9db5")
    pen.oval(32, 29, 9, 8, "#a5825a")
    pen.line("#ffffffb0", 2.5, 12, 24, 25, 11)
    pen.line("#ffffff70", 2, 13, 33, 34, 12)


def column(pen: Painter) -> None:
    pen.box(1, 1, 62, 62, "#3d3668", 7)
    pen.disc(32, 32, 26, "#9f97c4")
    for x, y in ring(14, 23):
        pen.disc(x, y, 2.6, "#7a71a6")
    pen.disc(32, 32, 18, "#ded9f2")


def statue(pen: Painter) -> None:
    pen.box(1, 1, 62, 62, "#3d3668", 7)
    pen.box(7, 7, 50, 50, "#6b6399", 4)
    pen.oval(32, 43, 19, 10, "#cfcadb")
    pen.box(28, 28, 8, 10, "#bdb7cf")
    pen.oval(32, 22, 10, 12, "#eeeaf8")
    pen.oval(32, 14, 11, 6, "#bdb7cf")


def palm(pen: Painter) -> None:
    for radius, turn, colour, width in ((27, 0, "#1d7a4b", 11), (19, 0.07, "#3cb56f", 8)):
        for x, y in ring(7, radius, turn):
            pen.line(colour, width, 32, 32, x, y)
    pen.disc(32, 32, 5, "#8fe3a5")


def bench(seat: str, edge: str, pen: Painter) -> None:
    pen.box(3, 14, 60, 44, SHADOW, 5)
    pen.box(1, 9, 62, 44, edge, 5)
    for y in (11, 25, 39):
        pen.box(3, y, 58, 11, seat, 3)


def plinth(pen: Painter) -> None:
    pen.disc(32, 32, 29, "#00000030")
    pen.disc(32, 32, 26, "#f5e6b8")
    pen.disc(32, 32, 22, "#5b4a86")


def crate(pen: Painter) -> None:
    pen.box(1, 1, 62, 62, "#4f3217", 4)
    pen.box(4, 4, 56, 56, "#a06c35", 2)
    pen.box(11, 11, 42, 42, "#7d5226")
    pen.line("#b98247", 7, 12, 12, 52, 52)
    pen.line("#b98247", 7, 52, 12, 12, 52)


# Park


def grass(pen: Painter) -> None:
    pen.fill("#62a85a")
    for x, y in pen.scatter(9, 5):
        pen.line(pen.rng.choice(["#74b968", "#559a51"]), 1.6, x - 2, y - 3, x, y, x + 2, y - 3)


def gravel(pen: Painter) -> None:
    pen.fill("#c9b68f")
    pen.specks(70, 2.4, "#a8946d", "#e6d8b8", "#8f7f63")


def paving(pen: Painter) -> None:
    pen.fill("#8f97a3")
    for x, y in ((0, 0), (32, 0), (0, 32), (32, 32)):
        pen.box(x + 1, y + 1, 30, 30, pen.rng.choice(["#b9c0cb", "#b0b8c4"]), 4)


def hedge(pen: Painter) -> None:
    pen.fill("#14402f")
    pen.specks(26, 6, "#1a4f38", "#1e5a3e", "#113828")


def hedge_face(pen: Painter) -> None:
    hedge(pen)
    pen.box(0, 46, 64, 18, "#0b271d")
    for x in range(8, 64, 16):
        pen.disc(x, 45, 8, "#1e5a3e")


def tall_grass(pen: Painter) -> None:
    pen.box(1, 1, 62, 62, "#3f8a3c", 14)
    for y in (24, 42, 61):
        for x in range(7, 62, 7):
            colour = pen.rng.choice(["#a9d95a", "#86c64e", "#c5e673"])
            pen.shape(colour, x - 3, y, x + pen.rng.uniform(-5, 5), y - 23, x + 3, y)


def trunk(pen: Painter) -> None:
    pen.disc(33, 35, 30, SHADOW)
    pen.disc(32, 32, 13, "#5a3a1e")


def treetop(pen: Painter) -> None:
    for radius, size, colour, lift in ((20, 12, "#14402f", 0), (13, 11, "#22694a", 2)):
        for x, y in ring(8, radius, 0.03 * lift):
            pen.disc(x - lift / 2, y - lift, size, colour)
    pen.disc(29, 27, 12, "#318559")


def flowers(pen: Painter) -> None:
    for x, y in pen.scatter(8, 8):
        colour = pen.rng.choice(["#ff9db5", "#ffffff", "#c9a8ff"])
        for dx, dy in ring(5, 3):
            pen.disc(x + dx - 32, y + dy - 32, 2.3, colour)
        pen.disc(x, y, 1.7, "#ffd84d")


def bridge(pen: Painter) -> None:
    pen.fill("#4f3217")
    for y in range(0, 64, 16):
        pen.box(0, y + 1, 64, 14, "#b98247", 2)
    for x in (0, 59):
        pen.box(x, 0, 5, 64, "#7d5226")


def lily(pen: Painter) -> None:
    pen.disc(24, 36, 11, "#4cb866")
    pen.disc(44, 22, 7, "#3da158")
    pen.disc(24, 34, 4, "#ffd6e8")


# Prison


def concrete(pen: Painter) -> None:
    pen.fill("#949ca6")
    pen.box(0.7, 0.7, 62.6, 62.6, "#a6aeb8")
    pen.specks(22, 1.1, "#8a929c", "#b8bfc8")


def yard(pen: Painter) -> None:
    pen.fill("#b59f80")
    pen.specks(12, 1.3, "#a48e70", "#c4b092")


def grate(pen: Painter) -> None:
    pen.fill("#c9a227")
    pen.box(3, 3, 58, 58, "#23272f")
    for at in range(7, 60, 10):
        pen.box(at - 1, 3, 3, 58, "#8f9bab")
        pen.box(3, at - 1, 58, 3, "#7b8696")


def block_wall(pen: Painter) -> None:
    pen.fill("#2b2f3d")


def block_face(pen: Painter) -> None:
    block_wall(pen)
    pen.box(0, FACE - 2, 64, 34, "#4a2f2f")
    for row in range(3):
        for x in (-16, 16, 48) if row % 2 else (0, 32):
            pen.box(x + 1, FACE - 1 + row * 10.5, 30, 9, pen.rng.choice(["#96584a", "#874d42"]), 1)


def bars(pen: Painter) -> None:
    pen.box(0, 28, 64, 12, SHADOW)
    for x in range(8, 64, 16):
        pen.box(x - 3.5, 6, 7, 52, "#1b1e28", 3)
        pen.box(x - 2, 7, 2.5, 50, "#8d99ad", 1)
    for y in (12, 46):
        pen.box(0, y, 64, 6, "#2f3545")


def fence(pen: Painter) -> None:
    pen.box(20, 0, 24, 64, "#1b1e2850")
    for y in range(-16, 64, 16):
        pen.line("#dde3ee", 1.6, 21, y, 43, y + 16)
        pen.line("#dde3ee", 1.6, 43, y, 21, y + 16)
    for x in (18, 42):
        pen.box(x, 0, 4, 64, "#2f3545")


def vent(pen: Painter) -> None:
    block_wall(pen)
    pen.box(5, 5, 54, 54, "#3fc1b0", 7)
    pen.box(9, 9, 46, 46, "#12403f", 4)
    for y in range(14, 52, 9):
        pen.box(13, y, 38, 4.5, "#63d9c9", 2)


def bed(pen: Painter) -> None:
    pen.box(7, 1, 50, 62, "#394052", 5)
    pen.box(10, 4, 44, 56, "#e8ebf2", 3)
    pen.box(16, 7, 32, 12, "#c9cfdd", 5)
    pen.box(10, 23, 44, 37, "#e07b39", 3)


def table(pen: Painter) -> None:
    pen.box(0, 10, 64, 52, SHADOW)
    pen.box(0, 5, 64, 52, "#44566b", 3)
    pen.box(1, 6, 62, 45, "#6f8aa6", 3)


def tray(pen: Painter) -> None:
    pen.box(18, 18, 28, 20, "#d5dbe6", 4)
    pen.disc(28, 28, 6, "#c98f4e")


def laundry(pen: Painter) -> None:
    pen.disc(32, 34, 29, SHADOW)
    for x, y in (*ring(7, 18), *ring(3, 7)):
        pen.oval(x, y, 13, 11, "#6b4a3a")
        pen.oval(x, y - 1, 12, 9.5, pen.rng.choice(["#e07b39", "#eef1fa", "#f09a5c"]))


SHEETS: dict[str, dict[str, Drawing]] = {
    "Museum": {
        "marble": marble,
        "carpet": carpet,
        "parquet": parquet,
        "gallery wall": gallery_wall,
        "gallery face": gallery_face,
        "hills": partial(painting, "#8cc8f5", "#3f8a3c"),
        "dunes": partial(painting, "#f59a6b", "#6b3f6f"),
        "showcase": showcase,
        "column": column,
        "statue": statue,
        "palm": palm,
        "sofa": partial(bench, "#3f7f78", "#24504b"),
        "plinth": plinth,
        "crate": crate,
    },
    "Park": {
        "grass": grass,
        "gravel": gravel,
        "paving": paving,
        "hedge": hedge,
        "hedge face": hedge_face,
        "tall grass": tall_grass,
        "trunk": trunk,
        "treetop": treetop,
        "flowers": flowers,
        "bench": partial(bench, "#b98247", "#4f3217"),
        "bridge": bridge,
        "lily": lily,
    },
    "Prison": {
        "concrete": concrete,
        "yard": yard,
        "grate": grate,
        "block wall": block_wall,
        "block face": block_face,
        "bars": bars,
        "fence": fence,
        "vent": vent,
        "bed": bed,
        "table": table,
        "tray": tray,
        "laundry": laundry,
    },
}
