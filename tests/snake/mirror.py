"""A client's copy of a board, which fails on whatever would break snake-server's own clients.

The browser client and the bot paint only differences and cannot resync, so every event has to
make sense at the moment it arrives.
"""

ONE_CELL_TYPES = {"apple", "mouse"}
MANY_CELL_TYPES = {"snake", "corpse", "watermelon", "wall"}
OFFSETS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def cells(piece):
    dots = [piece["dot"]] if piece["type"] in ONE_CELL_TYPES else piece["dots"]
    return [tuple(dot) for dot in dots]


def check_form(piece):
    assert piece["type"] in ONE_CELL_TYPES | MANY_CELL_TYPES, f"unknown type: {piece}"
    assert type(piece["id"]) is int, f"the id is no integer: {piece}"
    assert 0 < piece["id"] < 2**32, f"the id is out of range: {piece}"
    assert None not in piece.values(), f"a null field: {piece}"
    used, unused = ("dot", "dots") if piece["type"] in ONE_CELL_TYPES else ("dots", "dot")
    assert piece.get(used), f"no {used}: {piece}"
    assert unused not in piece, f"a stray {unused}: {piece}"
    for x, y in cells(piece):
        assert all(type(n) is int and 0 <= n < 255 for n in (x, y)), f"a bad dot: {piece}"
    if piece["type"] == "snake":
        assert len(piece["dots"]) > 1, f"a snake of one dot: {piece}"
    if piece["type"] == "mouse":
        assert piece["direction"] in OFFSETS, f"a bad direction: {piece}"


def is_step(start, end, direction):
    """Whether `end` is next to `start` that way. The size is unknown, so any far edge will do."""
    return all(
        new - old == offset or (offset == 1 and new == 0 < old) or (offset == -1 and old == 0 < new)
        for old, new, offset in zip(start, end, OFFSETS[direction], strict=True)
    )


def check_change(old, new):
    before, after = cells(old), cells(new)
    bitten = len(after) == len(before) - 1 and set(after) < set(before)
    assert new["type"] == old["type"], f"the type changed: {old} to {new}"
    assert new["type"] != "apple", f"an apple was updated: {new}"
    if new["type"] == "mouse":
        assert is_step(before[0], after[0], new["direction"]), f"not a step: {old} to {new}"
    elif new["type"] == "snake":
        stepped = any(is_step(before[0], after[0], direction) for direction in OFFSETS)
        followed = after[1:] in (before, before[:-1])
        assert bitten or (stepped and followed), f"neither a step nor a bite: {old} to {new}"
    else:
        assert bitten, f"not a bite: {old} to {new}"


class Mirror:
    def __init__(self, objects):
        self.objects = {}
        self._holders = {}
        self._seen_ids = set()
        for piece in objects:
            self.apply({"type": "create", "payload": piece})

    def apply(self, event):
        """Take the decoded payload of a `game` message."""
        kind, piece = event["type"], event["payload"]
        assert kind in ("create", "update", "delete"), f"unknown event: {event}"
        check_form(piece)
        if kind == "create":
            assert piece["id"] not in self._seen_ids, f"the id was used before: {event}"
            self._seen_ids.add(piece["id"])
            self._put(piece)
            return
        assert piece["id"] in self.objects, f"unknown id: {event}"
        old = self._lift(piece["id"])
        if kind == "update":
            check_change(old, piece)
            self._put(piece)
        else:
            assert piece["type"] == old["type"], f"the type changed: {old} to {piece}"
            assert set(cells(piece)) == set(cells(old)), f"not its last dots: {old} to {piece}"

    def _put(self, piece):
        for cell in cells(piece):
            assert cell not in self._holders, f"{cell} is held by {self._holders[cell]}: {piece}"
            self._holders[cell] = piece["id"]
        self.objects[piece["id"]] = piece

    def _lift(self, piece_id):
        piece = self.objects.pop(piece_id)
        for cell in cells(piece):
            del self._holders[cell]
        return piece
