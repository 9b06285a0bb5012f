"""Writes a plan as a .lif file."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nightwatch.art.plans import Plan, Thing
from nightwatch.rules.ground import STEPS, Tile

Grid = dict[Tile, str]


def write_level(plan: Plan, ids: dict[str, int]) -> str:
    rows = plan.signs.split()
    signs = {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    spots = {sign: tile for tile, sign in signs.items()}
    items = [(name, spots[str(number + 1)]) for number, name in enumerate(plan.items)]
    dynamic: list[dict[str, Any]] = [
        {"Id": ids["Thief"], **at(spots["T"]), "Direction": "E"},
        *({"Id": ids[name], **at(tile)} for name, tile in items),
        *({"Id": ids["Exit"], **at(tile)} for tile, sign in signs.items() if sign == "X"),
        *({"Id": ids["Guard"], **at((x, y)), "Direction": way} for x, y, way in plan.guards),
        *({"Id": ids["Camera"], **at((x, y)), "Direction": way} for x, y, way in plan.cameras),
    ]
    plinths = [{"Id": ids["plinth"], **at(tile), "Layer": 1} for _name, tile in items]
    return "\n".join(
        [
            "// Written by `python -m nightwatch.art` from nightwatch/art/plans.py.",
            '"N_Level": {',
            '  "Version": 1.0,',
            *(f'  "{key}": {json.dumps(value)},' for key, value in plan.settings.items()),
            '  "Data": {',
            *listing("Static", [*static_objects(plan, signs, ids), *plinths]),
            *listing("Dynamic", dynamic),
            "  },",
            "}\n",
        ]
    )


def listing(name: str, objects: list[dict[str, Any]]) -> list[str]:
    return [f'    "{name}": [', *(f"      {json.dumps(each)}," for each in objects), "    ],"]


def at(tile: Tile) -> dict[str, int]:
    return {"X": tile[0], "Y": tile[1]}


def static_objects(plan: Plan, signs: Grid, ids: dict[str, int]) -> Iterator[dict[str, Any]]:
    legend = plan.legend
    known = {
        tile: sign if sign in legend else floor_at(plan, signs, tile)
        for tile, sign in signs.items()
    }
    floors = {tile: legend[sign].on or sign for tile, sign in known.items()}
    props = {tile: sign for tile, sign in known.items() if legend[sign].on}
    for layer, grid in enumerate((floors, props)):
        for sign, thing in legend.items():
            for picture, tiles in by_picture(plan, known, thing, grid, sign).items():
                for tile, columns, rows in rectangles(tiles, merge=not thing.children):
                    repeats = {"Columns": columns, "Rows": rows} if columns * rows > 1 else {}
                    children = [{"Id": ids[n], **at((0, 0)), "Layer": z} for n, z in thing.children]
                    extras = repeats | thing.traits | ({"Children": children} if children else {})
                    yield {"Id": ids[picture], **at(tile), "Layer": layer, **extras}


def floor_at(plan: Plan, signs: Grid, tile: Tile) -> str:
    """Under a dynamic object: the commonest plain floor beside it."""
    beside = (signs.get((tile[0] + dx, tile[1] + dy), "") for dx, dy in STEPS.values())
    things = {sign: each for sign, each in plan.legend.items() if not each.traits and not each.on}
    return Counter([*(sign for sign in beside if sign in things), "."]).most_common(1)[0][0]


def by_picture(
    plan: Plan, known: Grid, thing: Thing, grid: Grid, sign: str
) -> dict[str, set[Tile]]:
    tiles = {tile for tile, each in grid.items() if each == sign}
    if not thing.face:
        return {thing.picture: tiles}

    def is_wall(tile: Tile) -> bool:
        below = plan.legend[known.get(tile, sign)]
        return not below.on and (below.traits == thing.traits or "Narrow" in below.traits)

    tops = {(x, y) for x, y in tiles if is_wall((x, y + 1))}
    return {thing.picture: tops, thing.face: tiles - tops}


def rectangles(tiles: set[Tile], *, merge: bool) -> Iterator[tuple[Tile, int, int]]:
    left = set(tiles)
    while left:
        x, y = min(left, key=lambda tile: tile[::-1])
        columns = rows = 1
        while merge and (x + columns, y) in left:
            columns += 1
        while merge and all((x + across, y + rows) in left for across in range(columns)):
            rows += 1
        left -= {(x + across, y + down) for across in range(columns) for down in range(rows)}
        yield (x, y), columns, rows
