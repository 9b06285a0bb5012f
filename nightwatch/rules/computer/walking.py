"""Getting about with four directions, as a player must."""

from nightwatch.rules.ground import UNIT, Direction, Tile, centre

# Off a tile's middle by no more than this, a figure clears any doorway.
LEEWAY = 6


def tile_of(x: int, y: int) -> Tile:
    return x // UNIT, y // UNIT


def way_to(x: int, y: int, tile: Tile) -> Direction | None:
    """Toward the middle of this tile or the next. None on arrival."""
    to_x, to_y = centre(tile)
    dx, dy = to_x - x, to_y - y
    if max(abs(dx), abs(dy)) <= LEEWAY:
        return None
    sideways = abs(dx) < abs(dy) if min(abs(dx), abs(dy)) > LEEWAY else abs(dx) > abs(dy)
    return along(dx, 0) if sideways else along(0, dy)


def along(dx: int, dy: int) -> Direction:
    if abs(dx) > abs(dy):
        return "E" if dx > 0 else "W"
    return "S" if dy > 0 else "N"
