"""One game of Snake: spawning, the shared tick and what happens when a head meets something."""

from random import Random

from snake.rules.directions import Direction, Dot
from snake.rules.field import Field
from snake.rules.food import GAINS, FoodSupply
from snake.rules.life import Cause, Death, Life
from snake.rules.pieces import Apple, Corpse, Event, Piece, Snake, Wall, dots_of
from snake.rules.spawning import any_start, safe_start
from snake.rules.walls import plan_walls

KILL_GAIN = 3
# A corpse is worth twice what its snake ate, so computers' whole ones would make records cheap.
COMPUTER_CORPSE_CELLS = 3
WALL_BREAKING_FORCE = 10_000


class Board:
    """A board of 8x8 to 255x255 cells.

    A command may cross its snake's death on the way here, so one for a snake that is not alive
    does nothing.
    """

    def __init__(self, width: int, height: int, walls: bool, rng: Random) -> None:
        self.width = width
        self.height = height
        self.steps = 0
        self._rng = rng
        self._field = Field(width, height)
        self.grid = self._field.grid
        self._food = FoodSupply(self._field, rng)
        self.lives: dict[int, Life] = {}
        self._deaths: list[Death] = []
        self._new_scores: dict[int, int] = {}
        if walls:
            for dots in plan_walls(width, height, rng):
                self._field.create(Wall(self._field.new_id(), dots))
        self._food.restock_apples()
        self._field.drain()

    def pieces(self) -> list[Piece]:
        """The board as it is now, which includes the effect of events not yet drained."""
        return list(self._field.pieces.values())

    def drain(self) -> tuple[list[Event], list[Death]]:
        """Hand over, in order, all that has happened since the last drain."""
        deaths, self._deaths = self._deaths, []
        return self._field.drain(), deaths

    def spawn(self, *, safely: bool = False, appetite: int | None = None) -> int | None:
        """Add a snake, `safely` with a clear way ahead. An `appetite` makes it a computer's.

        Returns its id, or None without room.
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
        self.lives[snake_id] = Life(snake, start.heading, appetite)
        return snake_id

    def steer(self, snake_id: int, direction: Direction) -> None:
        """Set the next step's direction; the last command wins.

        Raises ReversalError, and changes nothing, for the opposite of the last real step.
        """
        if life := self.lives.get(snake_id):
            life.steer(direction)

    def queue_turn(self, snake_id: int, direction: Direction, step: int = 0) -> None:
        """Line up a turn, to be made one a step and not before that `step`.

        Repeats, reversals and a fourth are ignored.
        """
        if life := self.lives.get(snake_id):
            life.queue_turn(direction, step)

    def remove(self, snake_id: int, *, corpse: bool = True) -> None:
        """End a life that met with no accident."""
        if life := self.lives.pop(snake_id, None):
            self._field.delete(snake_id)
            if corpse:
                self._food.lay_corpse(life.snake.dots)
            self._deaths.append(Death(snake_id, life.score, "removed"))

    def clear(self) -> None:
        """Take away every snake and corpse, for an even start."""
        for piece in self.pieces():
            if isinstance(piece, Snake):
                self.remove(piece.id, corpse=False)
            elif isinstance(piece, Corpse):
                self._field.delete(piece.id)

    def score(self, snake_id: int) -> int:
        """All that a living snake has gained. A dead one has 0: its Death holds its score."""
        life = self.lives.get(snake_id)
        return life.score if life else 0

    def step(self, seconds: float) -> dict[int, int]:
        """Move every snake one cell, and let `seconds` pass for everything else.

        Returns the scores of the snakes that ate.
        """
        self.steps += 1
        self._new_scores = {}
        self._food.pass_time(seconds)
        # Whoever moves first wins a race for a cell, so the order is drawn afresh.
        order = list(self.lives)
        self._rng.shuffle(order)
        for snake_id in order:
            if life := self.lives.get(snake_id):
                self._move(life)
        self._food.tend()
        return self._new_scores

    def _move(self, life: Life) -> None:
        target = self.grid.neighbour(life.snake.dots[0], life.take_turn(self.steps))
        met = self._field.piece_at(target)
        if met is None:
            self._enter(life, target)
        elif isinstance(met, Snake):
            self._meet_snake(life, met, target)
        elif isinstance(met, Wall):
            self._meet_wall(life, met, target)
        else:
            self._eat(life, met, target, GAINS[type(met)])
            if isinstance(met, Apple):
                self._food.restock_apples()

    def _meet_snake(self, life: Life, met: Snake, target: Dot) -> None:
        if met.id == life.snake.id:
            self._kill(met.id, "self", target)
        elif life.beats(self.lives[met.id]):
            self._eat(life, met, target, KILL_GAIN)
            self._kill(met.id, "eaten", target, other_id=life.snake.id)
        else:
            self._kill(life.snake.id, "snake", target, other_id=met.id)

    def _meet_wall(self, life: Life, wall: Wall, target: Dot) -> None:
        if life.force >= WALL_BREAKING_FORCE:
            self._eat(life, wall, target, gain=0)
        else:
            self._kill(life.snake.id, "wall", target)

    def _eat(self, life: Life, piece: Piece, target: Dot, gain: int) -> None:
        # Clients paint only differences: the bite must reach them before the head does.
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
        self._food.lay_corpse(dots if life.appetite is None else dots[:COMPUTER_CORPSE_CELLS])
        self._deaths.append(Death(snake_id, life.score, cause, other_id, at))
