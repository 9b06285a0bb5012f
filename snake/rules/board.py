"""One game of Snake: spawning, steps and collisions."""

from random import Random

from snake.rules.directions import Direction, Dot
from snake.rules.field import Field
from snake.rules.food import GAINS, FoodSpawner
from snake.rules.life import Cause, Death, Life
from snake.rules.pieces import Apple, Corpse, Event, Piece, Snake, Wall, dots_of
from snake.rules.spawning import any_start, safe_start
from snake.rules.walls import plan_walls

KILL_GAIN = 3
# A corpse is worth twice what its snake ate, so a computer's full corpse would give easy records.
COMPUTER_CORPSE_CELLS = 3
WALL_BREAKING_FORCE = 10_000


class Board:
    """A board of 8x8 to 255x255 cells.

    A command may arrive after its snake has died. It then does nothing.
    """

    def __init__(self, width: int, height: int, walls: bool, rng: Random) -> None:
        self.width = width
        self.height = height
        self.steps = 0
        self._rng = rng
        self._field = Field(width, height)
        self.grid = self._field.grid
        self._food = FoodSpawner(self._field, rng)
        self.lives: dict[int, Life] = {}
        self._deaths: list[Death] = []
        self._new_scores: dict[int, int] = {}
        if walls:
            for dots in plan_walls(width, height, rng):
                self._field.create(Wall(self._field.new_id(), dots))
        self._food.spawn_apples()
        self._field.drain()

    def pieces(self) -> list[Piece]:
        """The board as it is now, which includes the effect of events not yet drained."""
        return list(self._field.pieces.values())

    def drain(self) -> tuple[list[Event], list[Death]]:
        """Return the events and deaths since the last call, in order."""
        deaths, self._deaths = self._deaths, []
        return self._field.drain(), deaths

    def spawn(self, *, safely: bool = False, max_score: int | None = None) -> int | None:
        """Add a snake, `safely` with a clear way ahead. Only computers have a `max_score`.

        Returns its id, or None if there is no space.
        """
        snake_id = self._field.new_id()
        if safely:
            heads = [life.snake.dots[0] for life in self.lives.values()]
            start = safe_start(self.grid, heads, self._rng)
        else:
            start = any_start(self.grid, self._rng)
        if start is None:
            return None
        self._field.create(snake := Snake(snake_id, start.dots))
        self.lives[snake_id] = Life(snake, start.heading, max_score)
        return snake_id

    def steer(self, snake_id: int, direction: Direction) -> None:
        """Set the next step's direction; the last command wins.

        Raises ReversalError, and changes nothing, for the opposite of the last real step.
        """
        if life := self.lives.get(snake_id):
            life.steer(direction)

    def queue_turn(self, snake_id: int, direction: Direction, step: int = 0) -> None:
        """Queue a turn, to be made at `step` or later. A snake makes one turn per step.

        Repeats, reversals and turns beyond MAX_QUEUED_TURNS are ignored.
        """
        if life := self.lives.get(snake_id):
            life.queue_turn(direction, step)

    def remove(self, snake_id: int, *, corpse: bool = True) -> None:
        """Remove a snake that did not crash."""
        if life := self.lives.pop(snake_id, None):
            self._field.delete(snake_id)
            if corpse:
                self._food.add_corpse(life.snake.dots)
            self._deaths.append(Death(snake_id, life.score, "removed"))

    def clear(self) -> None:
        """Remove every snake and corpse, so that a round starts fair."""
        for piece in self.pieces():
            if isinstance(piece, Snake):
                self.remove(piece.id, corpse=False)
            elif isinstance(piece, Corpse):
                self._field.delete(piece.id)

    def score(self, snake_id: int) -> int:
        """A living snake's score. A dead snake's is 0 here: see its Death."""
        life = self.lives.get(snake_id)
        return life.score if life else 0

    def step(self, seconds: float) -> dict[int, int]:
        """Move every snake one cell, and let `seconds` pass for everything else.

        Returns the scores of the snakes that ate.
        """
        self.steps += 1
        self._new_scores = {}
        self._food.advance_time(seconds)
        # Whoever moves first wins a race for a cell, so the order is random.
        order = list(self.lives)
        self._rng.shuffle(order)
        for snake_id in order:
            if life := self.lives.get(snake_id):
                self._move(life)
        self._food.update()
        return self._new_scores

    def _move(self, life: Life) -> None:
        target = self.grid.neighbour(life.snake.dots[0], life.take_turn(self.steps))
        other = self._field.piece_at(target)
        if other is None:
            self._enter(life, target)
        elif isinstance(other, Snake):
            self._hit_snake(life, other, target)
        elif isinstance(other, Wall):
            self._hit_wall(life, other, target)
        else:
            self._eat(life, other, target, GAINS[type(other)])
            if isinstance(other, Apple):
                self._food.spawn_apples()

    def _hit_snake(self, life: Life, other: Snake, target: Dot) -> None:
        if other.id == life.snake.id:
            self._kill(other.id, "self", target)
        elif life.beats(self.lives[other.id]):
            self._eat(life, other, target, KILL_GAIN)
            self._kill(other.id, "eaten", target, other_id=life.snake.id)
        else:
            self._kill(life.snake.id, "snake", target, other_id=other.id)

    def _hit_wall(self, life: Life, wall: Wall, target: Dot) -> None:
        if life.force >= WALL_BREAKING_FORCE:
            self._eat(life, wall, target, gain=0)
        else:
            self._kill(life.snake.id, "wall", target)

    def _eat(self, life: Life, piece: Piece, target: Dot, gain: int) -> None:
        # Clients draw only changes, so they must get the bite before the head's move.
        self._field.bite(piece, target)
        life.gain(gain)
        self._new_scores[life.snake.id] = life.score
        self._enter(life, target)

    def _enter(self, life: Life, target: Dot) -> None:
        growing = len(life.snake.dots) < life.force
        life.snake = self._field.move_snake(life.snake, target, grow=growing)

    def _kill(self, snake_id: int, cause: Cause, at: Dot, other_id: int | None = None) -> None:
        life = self.lives.pop(snake_id)
        dots = dots_of(self._field.delete(snake_id))
        self._food.add_corpse(dots if life.max_score is None else dots[:COMPUTER_CORPSE_CELLS])
        self._deaths.append(Death(snake_id, life.score, cause, other_id, at))
