"""The three levels as text, one symbol per tile. T is the thief, X an exit, a digit an item."""

from dataclasses import dataclass, field
from typing import Any

from nightwatch.rules.tilemap import Direction


@dataclass(frozen=True)
class TileType:
    picture: str
    traits: dict[str, bool] = field(default_factory=dict)
    # The symbol of the floor under it. A floor has none.
    on: str = ""
    # Its picture where the tile below is open.
    face: str = ""
    # Pictures laid over it, each with its layer.
    children: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Plan:
    settings: dict[str, Any]
    symbols: str
    legend: dict[str, TileType]
    items: list[str]
    guards: list[tuple[int, int, Direction]]
    cameras: list[tuple[int, int, Direction]] = field(default_factory=list)


WALL = {"Solid": True}
LOW = {"Solid": True, "Opaque": False}
COVER = {"Cover": True}
LOUD = {"Loud": True}

PARK = Plan(
    {
        "Name": "Park",
        "Description": "Long sight lines. Hide in tall grass, and keep off the crunching gravel.",
        "Seconds": 120,
        "AlarmSeconds": 5,
        "Sight": 7,
        "Clearance": 9,
        "SmokeBombs": 2,
    },
    """
    ###########################
    #,,.t....,,..:....#......,#
    #,ppp..t.,,..:.t..#.##.##.#
    #.p1p........:......#.2...#
    #.ppp..,,.b..:..,,#.#.###.#
    #t....t,,....:..,,#.......#
    #.,,.....:::::::::###.##.,#
    ###.##...:.~*=~~.:....,,..#
    #,,....t.:~~ppp~*:.t..,,t.#
    X::::::::,~~p3p~~,::::::::X
    #..,,..t.:*~ppp~~:.t......#
    #..,,....:.~~=*~.:...##.###
    #t...##..:::::::::,,.#....#
    #....#,,.....:....,,.#.ff.#
    #.t..#,,..t..:..b......f4.#
    #......f.....:..,,.t.#.ff.#
    #,,.t..##.,,.:..,,...#....#
    #,T.....#.,,.:....t....,,,#
    ###########################
    """,
    {
        ".": TileType("grass"),
        ":": TileType("gravel", LOUD),
        "p": TileType("paving"),
        "=": TileType("bridge"),
        "#": TileType("hedge", WALL, face="hedge face"),
        "~": TileType("Water", LOW),
        "*": TileType("Water", LOW, children=(("lily", 1),)),
        ",": TileType("tall grass", COVER, on="."),
        "t": TileType("trunk", WALL, on=".", children=(("treetop", 5),)),
        "f": TileType("flowers", on="."),
        "b": TileType("bench", LOW, on="."),
    },
    items=["trophy", "key", "duck", "orchid"],
    guards=[(6, 3, "W"), (25, 3, "W"), (18, 14, "E")],
)

MUSEUM = Plan(
    {
        "Name": "Museum",
        "Description": "Rooms and doorways, with cameras, creaking parquet and quick alarms.",
        "Seconds": 120,
        "AlarmSeconds": 2,
        "Sight": 5,
        "Clearance": 9,
        "SmokeBombs": 2,
    },
    """
    ##P#Q#P####Q#X#P####Q#P#Q##
    #,......#,...r...,#wwwwwww#
    #.c.1.c.#..o.r.o..#w..2..w#
    #............r.....w.c.c.w#
    #.c...c.#..o.r.o..#w.....w#
    #.......#....r....#wwwwwww#
    #Q#.##.###P#.r.#Q###.###.##
    #.......#....r....#......,#
    #.s..s.....c...c.....s..s.#
    #.......#..rr3rr..#.......#
    #.b..b.....c...c.....b..b.#
    #,......#....r....#.......#
    #P#.##Q####.#P#.####Q##.#P#
    #.....#,.........,#.......#
    #.kk..#..o..rrr..o..c.w.c.#
    #...........rrr...#..w4w..#
    #.k.k.#..o..rrr..o..c.w.c.#
    #T....#.....rrr...#......,#
    #############X#############
    """,
    {
        ".": TileType("marble"),
        "r": TileType("carpet"),
        "w": TileType("parquet", LOUD),
        "#": TileType("gallery wall", WALL, face="gallery face"),
        "P": TileType("gallery face", WALL, children=(("hills", 2),)),
        "Q": TileType("gallery face", WALL, children=(("dunes", 2),)),
        "c": TileType("showcase", LOW, on="."),
        "o": TileType("column", WALL, on="."),
        "s": TileType("statue", WALL, on="."),
        "b": TileType("sofa", LOW, on="."),
        "k": TileType("crate", WALL, on="."),
        ",": TileType("palm", COVER, on="."),
    },
    items=["vase", "Portrait", "diamond", "crown"],
    guards=[(4, 4, "N"), (22, 4, "N"), (23, 13, "S")],
    cameras=[(9, 7, "E"), (25, 9, "W"), (13, 13, "S")],
)

PRISON = Plan(
    {
        "Name": "Prison",
        "Description": "Four guards in tight corridors, and air vents that only the thief fits.",
        "Seconds": 120,
        "AlarmSeconds": 3,
        "Sight": 5,
        "Clearance": 9,
        "SmokeBombs": 2,
    },
    """
    ###########################
    #e.T#e..#e..#e..###...k..,#
    #...n...#...n...nnn.m.1.m.#
    #|||#|.|#|.|#|||###.......#
    #.......ggg.......##.###n##
    #n##.####.####.##.........#
    #n#,.....#yyyyyyy#.##|.|#.#
    #..,.kk..#yyKyyyy!.#e...#.#
    #.2......yyyyyyKy!.n..3.#g#
    #..,.kk..#yyyyyyyy.#....#g#
    #........#yKyyyyy!.##.###g#
    ##.###n###yyyyKyy!........X
    #..ggg...#yyyyyyy#.##.###n#
    #.###.##.####.####.#....#n#
    #.#,...#...........n.Mm...#
    #.n..m.#.mM.mm.Mm..#......#
    #.#....n...........#.mM.4.#
    #......k.,.mM.mm..,......,#
    ####X######################
    """,
    {
        ".": TileType("concrete"),
        "y": TileType("yard"),
        "g": TileType("grate", LOUD),
        "#": TileType("block wall", WALL, face="block face"),
        "n": TileType("vent", {"Narrow": True}),
        "|": TileType("bars", LOW, on="."),
        "!": TileType("fence", LOW, on="y"),
        "e": TileType("bed", LOW, on="."),
        "m": TileType("table", LOW, on="."),
        "M": TileType("table", LOW, on=".", children=(("tray", 2),)),
        "k": TileType("crate", WALL, on="."),
        "K": TileType("crate", WALL, on="y"),
        ",": TileType("laundry", COVER, on="."),
    },
    items=["evidence", "key", "diamond", "money"],
    guards=[(20, 5, "E"), (8, 10, "W"), (21, 11, "E"), (18, 16, "W")],
    cameras=[(16, 6, "S")],
)

PLANS = [PARK, MUSEUM, PRISON]
