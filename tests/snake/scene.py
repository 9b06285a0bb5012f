from random import Random

from snake.rules.board import Board
from snake.rules.directions import OFFSETS
from snake.rules.life import Life
from snake.rules.pieces import Apple, Snake, Wall, dots_of


class Scene(Board):
    """A board that a test lays out itself. Its apples are kept out of the way, from row 10 down."""

    def __init__(self, width=20, height=20, seed=0):
        super().__init__(width, height, False, Random(seed))
        apples = self.all(Apple)
        for apple in apples:
            self._field.delete(apple.id)
        for index in range(len(apples)):
            self.put(Apple, (1 + index % (width - 1), 10 + index // (width - 1)))

    def put(self, kind, *fields):
        piece = kind(self._field.new_id(), *fields)
        self._field.create(piece)
        self.drain()
        return piece

    def put_snake(self, head=(5, 5), heading="east", force=3):
        dx, dy = OFFSETS[heading]
        dots = [((head[0] - dx * n) % self.width, (head[1] - dy * n) % self.height) for n in (1, 2)]
        snake = self.put(Snake, (head, *dots))
        self.lives[snake.id] = Life(snake, heading)
        self.lives[snake.id].force = force
        return snake.id

    def wall_in(self, spare=()):
        """Fill every free cell but those to spare."""
        cells = {(x, y) for x in range(self.width) for y in range(self.height)}
        taken = {dot for piece in self.pieces() for dot in dots_of(piece)}
        return self.put(Wall, tuple(cells - taken - set(spare)))

    def all(self, kind):
        return [piece for piece in self.pieces() if isinstance(piece, kind)]

    def dots(self, piece_id):
        return self._field.pieces[piece_id].dots

    def run(self, steps=1, seconds=0.5):
        for _ in range(steps):
            self.step(seconds)
        return self.drain()

    def path(self, snake_id, steps):
        heads = []
        for _ in range(steps):
            self.run()
            heads.append(self.dots(snake_id)[0])
        return heads
