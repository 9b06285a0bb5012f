"""Moving in four directions only, like a person."""

from nightwatch.rules.tilemap import UNIT, Direction, Tile, centre

# Within this distance of a tile's centre, an actor fits through any doorway.
TOLERANCE = 6


def tile_of(x: int, y: int) -> Tile:
    return x // UNIT, y // UNIT


def direction_to(x: int, y: int, tile: Tile) -> Direction | None:
    """The direction to the centre of the current tile or an adjacent one. None on arrival."""
    to_x, to_y = centre(tile)
    dx, dy = to_x - x, to_y - y
    if max(abs(dx), abs(dy)) <= TOLERANCE:
        return None
    sideways = abs(dx) < abs(dy) if min(abs(dx), abs(dy)) > TOLERANCE else abs(dx) > abs(dy)
    return main_direction(dx, 0) if sideways else main_direction(0, dy)


def main_direction(dx: int, dy: int) -> Direction:
    if abs(dx) > abs(dy):
        return "E" if dx > 0 else "W"
    return "S" if dy > 0 else "N"
