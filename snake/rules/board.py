"""One game of Snake: spawning, the shared tick and what happens when a head meets something."""

from random import Random

from snake.rules.directions import DIRECTIONS, OFFSETS, Direction, Dot
from snake.rules.field import Field
from snake.rules.food import GAINS, FoodSupply
from snake.rules.life import Cause, Death, Life
from snake.rules.pieces import Apple, Event, Piece, Snake, Wall, dots_of
from snake.rules.walls import plan_walls

KILL_GAIN = 3
WALL_BREAKING_FORCE = 10_000


class Board:
    """A board of 8x8 to 255x255 cells.

    A command may cross its snake's death on the way here, so one for a snake that is not alive
    does nothing.
    """

    def __init__(self, width: int, height: int, walls: bool, rng: Random) -> None:
        self.width = width
        self.height = height
        self._rng = rng
        self._field = Field(width, height)
        self._food = FoodSupply(self._field, rng)
        self._lives: dict[int, Life] = {}
        self._deaths: list[Death] = []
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

    def spawn(self) -> int | None:
        """Add a snake with a free cell on every side. Returns its id, or None without room."""
        snake_id = self._field.new_id()
        heading = self._rng.choice(DIRECTIONS)
        dx, dy = OFFSETS[heading]
        box_width, box_height = (5, 3) if dx else (3, 5)
        corner = self._field.grid.free_box(box_width, box_height, self._rng)
        if corner is None:
            return None
        x, y = corner[0] + box_width // 2, corner[1] + box_height // 2
        snake = Snake(snake_id, ((x + dx, y + dy), (x, y), (x - dx, y - dy)))
        self._field.create(snake)
        self._lives[snake_id] = Life(snake, heading)
        return snake_id

    def steer(self, snake_id: int, direction: Direction) -> None:
        """Set the next step's direction; the last command wins.

        Raises ReversalError, and changes nothing, for the opposite of the last real step.
        """
        if life := self._lives.get(snake_id):
            life.steer(direction)

    def queue_turn(self, snake_id: int, direction: Direction) -> None:
        """Line up a turn, to be made one a step. Repeats, reversals and a fourth are ignored."""
        if life := self._lives.get(snake_id):
            life.queue_turn(direction)

    def remove(self, snake_id: int) -> None:
        """End the life of a snake whose player has left."""
        if snake_id in self._lives:
            self._kill(snake_id, "left")

    def score(self, snake_id: int) -> int:
        """All that a living snake has gained. A dead one has 0: its Death holds its score."""
        life = self._lives.get(snake_id)
        return life.score if life else 0

    def step(self, seconds: float) -> None:
        """Move every snake one cell, and let `seconds` pass for everything else."""
        self._food.pass_time(seconds)
        # Whoever moves first wins a race for a cell, so the order is drawn afresh.
        order = list(self._lives)
        self._rng.shuffle(order)
        for snake_id in order:
            if life := self._lives.get(snake_id):
                self._move(life)
        self._food.tend()

    def _move(self, life: Life) -> None:
        target = self._field.grid.neighbour(life.snake.dots[0], life.take_turn())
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
            self._kill(met.id, "self")
        elif life.beats(self._lives[met.id]):
            self._eat(life, met, target, KILL_GAIN)
            self._kill(met.id, "eaten", other_id=life.snake.id)
        else:
            self._kill(life.snake.id, "snake", other_id=met.id)

    def _meet_wall(self, life: Life, wall: Wall, target: Dot) -> None:
        if life.force >= WALL_BREAKING_FORCE:
            self._eat(life, wall, target, gain=0)
        else:
            self._kill(life.snake.id, "wall")

    def _eat(self, life: Life, piece: Piece, target: Dot, gain: int) -> None:
        # Clients paint only differences: the bite must reach them before the head does.
        self._field.bite(piece, target)
        life.force += gain
        self._enter(life, target)

    def _enter(self, life: Life, target: Dot) -> None:
        growing = len(life.snake.dots) < life.force
        life.snake = self._field.move_snake(life.snake, target, grow=growing)

    def _kill(self, snake_id: int, cause: Cause, other_id: int | None = None) -> None:
        life = self._lives.pop(snake_id)
        self._food.lay_corpse(dots_of(self._field.delete(snake_id)))
        self._deaths.append(Death(snake_id, life.score, cause, other_id))
