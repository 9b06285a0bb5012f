"""When food spawns, moves and expires."""

from collections import deque
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from snake.rules.directions import DIRECTIONS, Dot
from snake.rules.field import Field
from snake.rules.pieces import Apple, Corpse, Mouse, Piece, Watermelon

GAINS: dict[type[Piece], int] = {Apple: 1, Corpse: 2, Watermelon: 5, Mouse: 15}

CELLS_PER_APPLE = 50
CELLS_PER_WATERMELON = 200
CELLS_PER_MOUSE = 400
WATERMELONS_PER_SPAWN = 2

# Time is kept in whole microseconds: as floats, 150 steps of 0.1 s fall short of 15 s.
SECOND = 1_000_000
CORPSE_LIFETIME = 15 * SECOND
WATERMELON_INTERVAL = 15 * SECOND
MOUSE_INTERVAL = 60 * SECOND
MOUSE_PERIOD_RANGE = (1 * SECOND, 3 * SECOND)


class _MouseTimer(NamedTuple):
    due: int
    mouse_id: int
    period: int


class _CorpseTimer(NamedTuple):
    due: int
    corpse_id: int


class FoodSpawner:
    """Keeps a field supplied with food. An eaten piece's timer is ignored when it is due."""

    def __init__(self, field: Field, rng: Random) -> None:
        self._field = field
        self._rng = rng
        area = field.grid.width * field.grid.height
        self._apple_quota = max(1, area // CELLS_PER_APPLE)
        self._watermelon_quota = area // CELLS_PER_WATERMELON
        self._mouse_quota = area // CELLS_PER_MOUSE
        self._now = 0
        self._next_watermelons = WATERMELON_INTERVAL
        self._next_mouse = MOUSE_INTERVAL
        self._mouse_timers: list[_MouseTimer] = []
        self._corpse_timers: deque[_CorpseTimer] = deque()

    def advance_time(self, seconds: float) -> None:
        self._now += round(seconds * SECOND)

    def update(self) -> None:
        """Run the timers that are due, and replace missing apples."""
        self._move_mice()
        self._spawn_mice()
        self._expire_corpses()
        self._spawn_watermelons()
        self.spawn_apples()

    def spawn_apples(self) -> None:
        while self._field.counts[Apple] < self._apple_quota:
            dot = self._field.grid.free_cell(self._rng)
            if dot is None:
                return
            self._field.create(Apple(self._field.new_id(), dot))

    def add_corpse(self, dots: tuple[Dot, ...]) -> None:
        corpse = Corpse(self._field.new_id(), dots)
        self._field.create(corpse)
        self._corpse_timers.append(_CorpseTimer(self._now + CORPSE_LIFETIME, corpse.id))

    def _move_mice(self) -> None:
        while self._mouse_timers and self._mouse_timers[0].due <= self._now:
            due, mouse_id, period = heappop(self._mouse_timers)
            mouse = self._field.pieces.get(mouse_id)
            if not isinstance(mouse, Mouse):
                continue
            direction = self._rng.choice(DIRECTIONS)
            dot = self._field.grid.neighbour(mouse.dot, direction)
            if self._field.piece_at(dot) is None:
                self._field.move_mouse(mouse, dot, direction)
            heappush(self._mouse_timers, _MouseTimer(due + period, mouse_id, period))

    def _spawn_mice(self) -> None:
        while self._next_mouse <= self._now:
            self._next_mouse += MOUSE_INTERVAL
            if self._field.counts[Mouse] < self._mouse_quota:
                self._add_mouse()

    def _add_mouse(self) -> None:
        dot = self._field.grid.free_cell(self._rng)
        if dot is None:
            return
        mouse = Mouse(self._field.new_id(), dot, self._rng.choice(DIRECTIONS))
        self._field.create(mouse)
        period = self._rng.randint(*MOUSE_PERIOD_RANGE)
        heappush(self._mouse_timers, _MouseTimer(self._now + period, mouse.id, period))

    def _expire_corpses(self) -> None:
        while self._corpse_timers and self._corpse_timers[0].due <= self._now:
            corpse_id = self._corpse_timers.popleft().corpse_id
            if corpse_id in self._field.pieces:
                self._field.delete(corpse_id)

    def _spawn_watermelons(self) -> None:
        while self._next_watermelons <= self._now:
            self._next_watermelons += WATERMELON_INTERVAL
            missing = self._watermelon_quota - self._field.counts[Watermelon]
            for _ in range(min(missing, WATERMELONS_PER_SPAWN)):
                self._add_watermelon()

    def _add_watermelon(self) -> None:
        corner = self._field.grid.free_box(2, 2, self._rng)
        if corner is None:
            return
        x, y = corner
        dots = ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1))
        self._field.create(Watermelon(self._field.new_id(), dots))
