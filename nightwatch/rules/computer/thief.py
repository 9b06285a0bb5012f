"""A thief that remembers where the guards were, avoids beams, and flees when seen."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from nightwatch.rules.actors import HALF_BEAM_DEGREES, SWEEP_DEGREES, Speed
from nightwatch.rules.computer.movement import direction_to, tile_of
from nightwatch.rules.heist import CAMERA_REACH, NOISE_RADIUS, SIGHT_INTO_COVER
from nightwatch.rules.level import TICKS_PER_SECOND, Level, Post
from nightwatch.rules.orders import Order
from nightwatch.rules.tilemap import (
    BEARINGS,
    COVER,
    LOUD,
    NARROW,
    STOPS_THIEF,
    UNIT,
    Tile,
    angle_between,
    centre,
)
from nightwatch.rules.views import GuardView, View

# Ticks
REPLAN_INTERVAL = 5
MEMORY = 15 * TICKS_PER_SECOND
PATIENCE = (50, 130)
FLEE_DURATION = 25
HESITATION = (2, 6)

# Extra path costs of a tile, in steps
LIT_COST = 14
SWEPT_COST = 3
CAMERA_COST = 4
NEAR_GUARD_COST = 30
LOUD_COST = 2

PANIC = (35, 85)  # The exposure at which it considers a smoke bomb.
TOO_CLOSE = 2 * UNIT
RUNNER_RANGE = 6 * UNIT


@dataclass
class Sighting:
    guard: GuardView
    tick: int


class ComputerThief:
    def __init__(self, level: Level, rng: Random, posts: Sequence[Post]) -> None:
        self.level = level
        self.tilemap = level.tilemap
        self.rng = rng
        self.known: dict[int, Sighting] = {}
        for number, (tile, way) in enumerate(posts):
            guard = GuardView(number, *centre(tile), BEARINGS[way], level.sight, "Idle", "Calm")
            self.known[number] = Sighting(guard, tick=-1)
        # Random extra costs, so that it takes a different route in each match.
        self.random_costs = {tile: rng.random() for tile in self.tilemap.tiles(STOPS_THIEF)}
        self.route: list[Tile] = []
        self.lit: set[Tile] = set()
        self.patience = rng.randint(*PATIENCE)
        self.panic = rng.randint(*PANIC)
        self.flees_until = 0
        self.attacks_at: int | None = None

    def decide(self, view: View) -> Order:
        assert view.thief
        x, y = view.thief.x, view.thief.y
        here = tile_of(x, y)
        self.known |= {guard.number: Sighting(guard, view.tick) for guard in view.guards}
        awake = [guard for guard in view.guards if guard.mood != "Down"]
        nearest = min((math.hypot(g.x - x, g.y - y) for g in awake), default=math.inf)
        if view.seen or any(
            guard.speed == "Run" and math.hypot(guard.x - x, guard.y - y) < RUNNER_RANGE / 2
            for guard in awake
        ):
            self.flees_until = view.tick + FLEE_DURATION
        if here in self.route:
            del self.route[: self.route.index(here)]
        if view.tick % REPLAN_INTERVAL == 0 or here not in self.route:
            goals = self.level.remaining_items(view.taken) or self.level.exits
            self.route = self.plan(here, goals, self.danger_costs(view))
        step = self.route[min(1, len(self.route) - 1)]
        order = Order(direction_to(x, y, step), self.choose_speed(view, here, nearest))
        order.knockout = self.victim(view)
        cornered = view.thief.exposure > self.panic or (view.seen and nearest < TOO_CLOSE)
        if cornered and view.smoke and view.seen and self.rng.random() < 0.3:
            order.smoke, self.panic = True, self.rng.randint(*PANIC)
        return order

    def victim(self, view: View) -> int | None:
        if view.victim is None:
            self.attacks_at = None
            return None
        self.attacks_at = self.attacks_at or view.tick + self.rng.randint(*HESITATION)
        return view.victim if view.tick >= self.attacks_at else None

    def choose_speed(self, view: View, here: Tile, nearest: float) -> Speed:
        if view.tick < self.flees_until or view.clouds:
            return "Run"
        if here not in self.lit and self.lit.intersection(self.route[1:3]):
            self.patience -= 1
            if self.patience > 0:
                return "Idle"
            self.patience, self.flees_until = self.rng.randint(*PATIENCE), view.tick + FLEE_DURATION
        seconds_left = self.level.seconds - view.tick / TICKS_PER_SECOND
        goals_left = len(self.level.items) - len(view.taken) + 1
        is_late = seconds_left < 8 * goals_left
        return "Run" if is_late and nearest > NOISE_RADIUS["run"] / 2 else "Walk"

    def danger_costs(self, view: View) -> dict[Tile, float]:
        costs: dict[Tile, float] = defaultdict(float)
        self.lit = set()
        for sighting in self.known.values():
            certainty = 1 - (view.tick - sighting.tick) / MEMORY
            if certainty > 0 and sighting.guard.mood != "Down":
                self.add_guard_costs(costs, sighting.guard, certainty, sighting.tick == view.tick)
        for post, camera in zip(self.level.cameras, view.cameras, strict=True):
            for tile, degrees, _distance in self.tilemap.view_from(post.tile, CAMERA_REACH):
                if abs(angle_between(camera.gaze, degrees)) <= HALF_BEAM_DEGREES + 10:
                    costs[tile] += CAMERA_COST
                    self.lit.add(tile)
        return costs

    def add_guard_costs(
        self, costs: dict[Tile, float], guard: GuardView, certainty: float, in_view: bool
    ) -> None:
        eye = tile_of(guard.x, guard.y)
        for tile, degrees, distance in self.tilemap.view_from(eye, self.level.sight + UNIT // 2):
            floor = self.tilemap.at(*tile)
            off = abs(angle_between(guard.gaze, degrees))
            if floor & LOUD:
                costs[tile] += LOUD_COST * certainty
            if distance == 0 or (distance < TOO_CLOSE and (off < 100 or guard.speed != "Idle")):
                costs[tile] += NEAR_GUARD_COST * certainty
            if floor & COVER and distance > SIGHT_INTO_COVER:
                continue
            if off <= HALF_BEAM_DEGREES + 12:
                costs[tile] += LIT_COST * certainty
                if in_view:
                    self.lit.add(tile)
            elif off <= HALF_BEAM_DEGREES + SWEEP_DEGREES or guard.speed != "Idle":
                costs[tile] += SWEPT_COST * certainty

    def plan(self, start: Tile, goals: Collection[Tile], costs: dict[Tile, float]) -> list[Tile]:
        """The cheapest route to any goal, by A*. The current route is slightly preferred."""
        fields = [self.tilemap.steps_to(goal, STOPS_THIEF) for goal in goals]
        current_route = set(self.route)
        came_from, spent = {start: start}, {start: 0.0}
        frontier, tile = [(0.0, start)], start
        while frontier and (tile := heapq.heappop(frontier)[1]) not in goals:
            for step in self.tilemap.neighbours(tile, STOPS_THIEF):
                cost = spent[tile] + 1 + costs.get(step, 0)
                if step not in current_route and not self.tilemap.at(*step) & (COVER | NARROW):
                    cost += 0.2 + 0.4 * self.random_costs[step]
                if cost < spent.get(step, math.inf):
                    came_from[step], spent[step] = tile, cost
                    rest = min(field.get(step, math.inf) for field in fields)
                    heapq.heappush(frontier, (cost + rest, step))
        route = [tile]
        while route[-1] != start:
            route.append(came_from[route[-1]])
        return route[::-1]
