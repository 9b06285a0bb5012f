"""Writes a plan as a .lif file."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nightwatch.art.plans import Plan, TileType
from nightwatch.rules.tilemap import STEPS, Tile

Grid = dict[Tile, str]


def write_level(plan: Plan, ids: dict[str, int]) -> str:
    rows = plan.symbols.split()
    symbols = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    positions = {symbol: tile for tile, symbol in symbols.items()}
    items = [(name, positions[str(number + 1)]) for number, name in enumerate(plan.items)]
    dynamic: list[dict[str, Any]] = [
        {"Id": ids["Thief"], **at(positions["T"]), "Direction": "E"},
        *({"Id": ids[name], **at(tile)} for name, tile in items),
        *({"Id": ids["Exit"], **at(tile)} for tile, symbol in symbols.items() if symbol == "X"),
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
            *listing("Static", [*static_objects(plan, symbols, ids), *plinths]),
            *listing("Dynamic", dynamic),
            "  },",
            "}\n",
        ]
    )


def listing(name: str, objects: list[dict[str, Any]]) -> list[str]:
    return [f'    "{name}": [', *(f"      {json.dumps(each)}," for each in objects), "    ],"]


def at(tile: Tile) -> dict[str, int]:
    return {"X": tile[0], "Y": tile[1]}


def static_objects(plan: Plan, symbols: Grid, ids: dict[str, int]) -> Iterator[dict[str, Any]]:
    legend = plan.legend
    known = {
        tile: symbol if symbol in legend else floor_at(plan, symbols, tile)
        for tile, symbol in symbols.items()
    }
    floors = {tile: legend[symbol].on or symbol for tile, symbol in known.items()}
    props = {tile: symbol for tile, symbol in known.items() if legend[symbol].on}
    for layer, grid in enumerate((floors, props)):
        for symbol, kind in legend.items():
            for picture, tiles in by_picture(plan, known, kind, grid, symbol).items():
                for tile, columns, rows in rectangles(tiles, merge=not kind.children):
                    repeats = {"Columns": columns, "Rows": rows} if columns * rows > 1 else {}
                    children = [{"Id": ids[n], **at((0, 0)), "Layer": z} for n, z in kind.children]
                    extras = repeats | kind.traits | ({"Children": children} if children else {})
                    yield {"Id": ids[picture], **at(tile), "Layer": layer, **extras}


def floor_at(plan: Plan, symbols: Grid, tile: Tile) -> str:
    """Under a dynamic object: the commonest plain floor beside it."""
    beside = (symbols.get((tile[0] + dx, tile[1] + dy), "") for dx, dy in STEPS.values())
    floors = {symbol for symbol, each in plan.legend.items() if not each.traits and not each.on}
    return Counter([*(symbol for symbol in beside if symbol in floors), "."]).most_common(1)[0][0]


def by_picture(
    plan: Plan, known: Grid, kind: TileType, grid: Grid, symbol: str
) -> dict[str, set[Tile]]:
    tiles = {tile for tile, each in grid.items() if each == symbol}
    if not kind.face:
        return {kind.picture: tiles}

    def is_wall(tile: Tile) -> bool:
        below = plan.legend[known.get(tile, symbol)]
        return not below.on and (below.traits == kind.traits or "Narrow" in below.traits)

    tops = {(x, y) for x, y in tiles if is_wall((x, y + 1))}
    return {kind.picture: tops, kind.face: tiles - tops}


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
