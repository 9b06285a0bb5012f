"""The shapes of a chart: a bar for each recent score, under a line for the best so far."""

from itertools import accumulate

BARS = 30
# A few scores should not become a few huge blocks.
FEWEST_SLOTS = 10
SLOT = 10
GAP = 1
HEIGHT = 100


class Chart:
    """Its paths are in a box of `width` by HEIGHT, which the page stretches to fit."""

    def __init__(self, points: list[int], earlier_best: int | None) -> None:
        self.points = points
        earlier = [] if earlier_best is None else [earlier_best]
        self.bests = list(accumulate(earlier + points, max))[len(earlier) :]
        self.top = max([1, *self.bests])
        self.bottom = min([0, *points])
        self.width = SLOT * max(len(points), FEWEST_SLOTS)

    def y(self, points: int) -> str:
        return f"{HEIGHT * (self.top - points) / (self.top - self.bottom):.1f}"

    def view_box(self) -> str:
        return f"0 0 {self.width} {HEIGHT}"

    def bars(self) -> str:
        return "".join(
            f"M{SLOT * place + GAP} {self.y(0)}V{self.y(points)}h{SLOT - 2 * GAP}V{self.y(0)}z"
            for place, points in enumerate(self.points)
        )

    def best_line(self) -> str:
        return "".join(
            f"{'V' if place else 'M0 '}{self.y(best)}h{SLOT}"
            for place, best in enumerate(self.bests)
        )
