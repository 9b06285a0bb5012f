"""A thief who remembers where the guards were, keeps to the dark, and bolts when lit."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from nightwatch.rules.computer.walking import tile_of, way_to
from nightwatch.rules.figures import HALF_BEAM_DEGREES, SWEEP_DEGREES, Speed
from nightwatch.rules.ground import (
    BEARINGS,
    COVER,
    LOUD,
    NARROW,
    STOPS_THIEF,
    UNIT,
    Tile,
    centre,
    turn_between,
)
from nightwatch.rules.heist import CAMERA_REACH, EARSHOT, SIGHT_INTO_COVER
from nightwatch.rules.level import TICKS_A_SECOND, Level, Post
from nightwatch.rules.orders import Order
from nightwatch.rules.views import GuardView, View

# Ticks
RETHINK = 5
MEMORY = 15 * TICKS_A_SECOND
PATIENCE = (50, 130)
FRIGHT = 25
HESITATION = (2, 6)

# What a tile costs, in steps of detour
LIT = 14
SWEPT = 3
FILMED = 4
NEAR_A_GUARD = 30
NOISY = 2

PANIC = (35, 85)  # The exposure at which a smoke bomb comes to mind.
TOO_CLOSE = 2 * UNIT
WARY_OF_RUNNERS = 6 * UNIT


@dataclass
class Sighting:
    guard: GuardView
    tick: int


class ComputerThief:
    def __init__(self, level: Level, rng: Random, posts: Sequence[Post]) -> None:
        self.level = level
        self.ground = level.ground
        self.rng = rng
        self.known = {
            number: Sighting(
                GuardView(number, *centre(tile), BEARINGS[way], level.sight, "Idle", "Calm"), -1
            )
            for number, (tile, way) in enumerate(posts)
        }
        # Habits of its own, so that it does not take the same way every night.
        self.whims = {tile: rng.random() for tile in self.ground.tiles(STOPS_THIEF)}
        self.route: list[Tile] = []
        self.lit: set[Tile] = set()
        self.patience = rng.randint(*PATIENCE)
        self.panic = rng.randint(*PANIC)
        self.bolts_until = 0
        self.strikes_at: int | None = None

    def decide(self, view: View) -> Order:
        assert view.thief
        x, y = view.thief.x, view.thief.y
        here = tile_of(x, y)
        self.known |= {guard.number: Sighting(guard, view.tick) for guard in view.guards}
        awake = [guard for guard in view.guards if guard.mood != "Down"]
        nearest = min((math.hypot(g.x - x, g.y - y) for g in awake), default=math.inf)
        if view.seen or any(
            guard.speed == "Run" and math.hypot(guard.x - x, guard.y - y) < WARY_OF_RUNNERS / 2
            for guard in awake
        ):
            self.bolts_until = view.tick + FRIGHT
        if here in self.route:
            del self.route[: self.route.index(here)]
        if view.tick % RETHINK == 0 or here not in self.route:
            self.route = self.plan(here, self.goals(view), self.dangers(view))
        step = self.route[min(1, len(self.route) - 1)]
        order = Order(way_to(x, y, step), self.gait(view, here, nearest))
        order.knockout = self.victim(view)
        cornered = view.thief.exposure > self.panic or (view.seen and nearest < TOO_CLOSE)
        if cornered and view.smoke and view.seen and self.rng.random() < 0.3:
            order.smoke, self.panic = True, self.rng.randint(*PANIC)
        return order

    def goals(self, view: View) -> list[Tile]:
        items = enumerate(self.level.items)
        return [item.tile for number, item in items if number not in view.taken] or self.level.exits

    def victim(self, view: View) -> int | None:
        if view.victim is None:
            self.strikes_at = None
            return None
        self.strikes_at = self.strikes_at or view.tick + self.rng.randint(*HESITATION)
        return view.victim if view.tick >= self.strikes_at else None

    def gait(self, view: View, here: Tile, nearest: float) -> Speed:
        if view.tick < self.bolts_until or view.clouds:
            return "Run"
        if here not in self.lit and self.lit.intersection(self.route[1:3]):
            self.patience -= 1
            if self.patience > 0:
                return "Idle"
            self.patience, self.bolts_until = self.rng.randint(*PATIENCE), view.tick + FRIGHT
        seconds_left = self.level.seconds - view.tick / TICKS_A_SECOND
        errands = len(self.level.items) - len(view.taken) + 1
        return "Run" if seconds_left < 8 * errands and nearest > EARSHOT["run"] / 2 else "Walk"

    def dangers(self, view: View) -> dict[Tile, float]:
        costs: dict[Tile, float] = defaultdict(float)
        self.lit = set()
        for sighting in self.known.values():
            certainty = 1 - (view.tick - sighting.tick) / MEMORY
            if certainty > 0 and sighting.guard.mood != "Down":
                self.weigh_guard(costs, sighting.guard, certainty, sighting.tick == view.tick)
        for post, camera in zip(self.level.cameras, view.cameras, strict=True):
            for tile, degrees, _distance in self.ground.view_from(post.tile, CAMERA_REACH):
                if abs(turn_between(camera.gaze, degrees)) <= HALF_BEAM_DEGREES + 10:
                    costs[tile] += FILMED
                    self.lit.add(tile)
        return costs

    def weigh_guard(
        self, costs: dict[Tile, float], guard: GuardView, certainty: float, in_view: bool
    ) -> None:
        eye = tile_of(guard.x, guard.y)
        for tile, degrees, distance in self.ground.view_from(eye, self.level.sight + UNIT // 2):
            floor = self.ground.at(*tile)
            off = abs(turn_between(guard.gaze, degrees))
            if floor & LOUD:
                costs[tile] += NOISY * certainty
            if distance == 0 or (distance < TOO_CLOSE and (off < 100 or guard.speed != "Idle")):
                costs[tile] += NEAR_A_GUARD * certainty
            if floor & COVER and distance > SIGHT_INTO_COVER:
                continue
            if off <= HALF_BEAM_DEGREES + 12:
                costs[tile] += LIT * certainty
                if in_view:
                    self.lit.add(tile)
            elif off <= HALF_BEAM_DEGREES + SWEEP_DEGREES or guard.speed != "Idle":
                costs[tile] += SWEPT * certainty

    def plan(self, start: Tile, goals: Collection[Tile], costs: dict[Tile, float]) -> list[Tile]:
        """The cheapest way to any goal, by A*. The way already chosen seems a little cheaper."""
        fields = [self.ground.steps_to(goal, STOPS_THIEF) for goal in goals]
        habit = set(self.route)
        came_from, spent = {start: start}, {start: 0.0}
        frontier, tile = [(0.0, start)], start
        while frontier and (tile := heapq.heappop(frontier)[1]) not in goals:
            for step in self.ground.neighbours(tile, STOPS_THIEF):
                cost = spent[tile] + 1 + costs.get(step, 0)
                if step not in habit and not self.ground.at(*step) & (COVER | NARROW):
                    cost += 0.2 + 0.4 * self.whims[step]
                if cost < spent.get(step, math.inf):
                    came_from[step], spent[step] = tile, cost
                    rest = min(field.get(step, math.inf) for field in fields)
                    heapq.heappush(frontier, (cost + rest, step))
        route = [tile]
        while route[-1] != start:
            route.append(came_from[route[-1]])
        return route[::-1]
