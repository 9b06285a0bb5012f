"""A defender that places guards near the items, patrols, and investigates what it notices."""

import math
from random import Random

from nightwatch.rules.actors import Speed
from nightwatch.rules.computer.movement import direction_to, main_direction, tile_of
from nightwatch.rules.level import Level, Post
from nightwatch.rules.orders import Order
from nightwatch.rules.tilemap import STEPS, STOPS_GUARD, UNIT, Direction, Tile
from nightwatch.rules.views import GuardView, View

REACTION_TICKS = (5, 11)
GLANCE_TICKS = 9
REST_TICKS = (15, 50)

# Steps
POST_DISTANCES = range(2, 5)
SEARCH_RADIUS = 6
SWITCH_COST = 4
MIN_RUN_DISTANCE = 4
MAX_CLUE_DISTANCE = 22

SEARCHES = 2


class ComputerDefender:
    def __init__(self, level: Level, rng: Random) -> None:
        self.level = level
        self.tilemap = level.tilemap
        self.rng = rng
        self.steered = 0
        self.goal: Tile | None = None
        self.is_running = False
        self.searches_left = 0
        # Where it has noticed something, and the tick at which it reacts.
        self.clue: Tile | None = None
        self.reacts_at = 0
        self.rests_until = 0
        self.known_thefts: set[int] = set()
        self.knocked_out: set[int] = set()

    def place_guards(self) -> list[Post]:
        targets = [item.tile for item in self.level.items]
        self.rng.shuffle(targets)
        targets += self.level.exits
        allowed, posts = set(self.level.open_posts()), list[Post]()
        for number, default in enumerate(self.level.guards):
            target = targets[number % len(targets)]
            if candidates := [tile for tile in self.tiles_overlooking(target) if tile in allowed]:
                tile = self.rng.choice(candidates)
                allowed.remove(tile)
                posts.append(Post(tile, main_direction(target[0] - tile[0], target[1] - tile[1])))
            else:
                posts.append(default)
        return posts

    def tiles_overlooking(self, target: Tile) -> list[Tile]:
        steps = self.tilemap.steps_to(target, STOPS_GUARD)
        seen = self.tilemap.view_from(target, self.level.sight)
        return [tile for tile, _degrees, _distance in seen if steps.get(tile) in POST_DISTANCES]

    def decide(self, view: View) -> Order:
        awake = [guard for guard in view.guards if guard.mood != "Down"]
        self.notice(view)
        if not awake:
            return Order()
        if self.clue and view.tick >= self.reacts_at:
            self.investigate(self.clue, awake)
        if view.guards[self.steered].mood == "Down":
            self.steered, self.goal = awake[0].number, None
        if self.goal is None and view.tick >= self.rests_until:
            self.choose_goal(view, awake)
        order = self.walk(view, view.guards[self.steered])
        order.guard = self.steered
        return order

    def notice(self, view: View) -> None:
        knocked_out = {guard.number: guard for guard in view.guards if guard.mood == "Down"}
        new_thefts = [number for number in view.taken if number not in self.known_thefts]
        clues = [
            *(self.level.items[number].tile for number in new_thefts),
            *(tile_of(g.x, g.y) for g in knocked_out.values() if g.number not in self.knocked_out),
            *(tile_of(noise.x, noise.y) for noise in view.noises),
        ]
        if view.thief:
            clues.append(tile_of(view.thief.x, view.thief.y))
        self.known_thefts, self.knocked_out = set(view.taken), set(knocked_out)
        if clues:
            if self.clue is None:
                self.reacts_at = view.tick + self.rng.randint(*REACTION_TICKS)
            self.clue = clues[-1]

    def investigate(self, clue: Tile, awake: list[GuardView]) -> None:
        self.clue = None
        steps = self.tilemap.steps_to(clue, STOPS_GUARD)

        def cost(guard: GuardView) -> float:
            switch = 0 if guard.number == self.steered else SWITCH_COST
            return steps.get(tile_of(guard.x, guard.y), math.inf) + switch

        nearest = min(awake, key=cost)
        if cost(nearest) <= MAX_CLUE_DISTANCE:
            self.steered, self.goal = nearest.number, clue
            self.is_running, self.searches_left = True, SEARCHES

    def choose_goal(self, view: View, awake: list[GuardView]) -> None:
        """Searches near the last clue, or else sends a guard to an item or exit."""
        self.is_running = False
        if self.searches_left:
            self.searches_left -= 1
            guard = view.guards[self.steered]
            steps = self.tilemap.steps_to(tile_of(guard.x, guard.y), STOPS_GUARD)
            candidates = [tile for tile, count in steps.items() if count == SEARCH_RADIUS]
        else:
            targets = self.level.remaining_items(view.taken)
            if len(targets) < 2:
                targets += self.level.exits

            def distance_from_targets(guard: GuardView) -> float:
                tile = tile_of(guard.x, guard.y)
                return min(math.dist(tile, target) for target in targets) + 6 * self.rng.random()

            self.steered = max(awake, key=distance_from_targets).number
            self.is_running = len(view.taken) >= len(self.level.items) - 1
            candidates = self.tiles_overlooking(self.rng.choice(targets))
        self.goal = self.rng.choice(candidates) if candidates else None

    def walk(self, view: View, guard: GuardView) -> Order:
        here = tile_of(guard.x, guard.y)
        if view.thief and guard.mood == "Alert":
            dx, dy = view.thief.x - guard.x, view.thief.y - guard.y
            if math.hypot(dx, dy) < 1.5 * UNIT:
                return Order(main_direction(dx, dy), "Walk")
        steps = self.tilemap.steps_to(self.goal, STOPS_GUARD) if self.goal else {}
        nearer = [
            tile
            for tile in self.tilemap.neighbours(here, STOPS_GUARD)
            if steps.get(tile, math.inf) < steps.get(here, 0)
        ]
        if not nearer:
            return self.look_around(view)
        # Prefer going straight, since a zigzag would swing the beam around.
        step = min(nearer, key=lambda tile: self.turn_needed(guard, here, tile))
        speed: Speed = "Run" if self.is_running and steps[here] >= MIN_RUN_DISTANCE else "Walk"
        return Order(direction_to(guard.x, guard.y, step), speed)

    @staticmethod
    def turn_needed(guard: GuardView, here: Tile, tile: Tile) -> float:
        angle = math.radians(guard.gaze)
        return -((tile[0] - here[0]) * math.cos(angle) + (tile[1] - here[1]) * math.sin(angle))

    def look_around(self, view: View) -> Order:
        if self.goal:
            self.goal, self.rests_until = None, view.tick + self.rng.randint(*REST_TICKS)
        guard = view.guards[self.steered]
        here = tile_of(guard.x, guard.y)
        if self.rests_until - view.tick <= GLANCE_TICKS:
            # The guard is about to be left alone, so face the most useful direction.
            return Order(self.best_facing(view, here), "Idle")
        glances = view.tick % GLANCE_TICKS == 0
        return Order(self.rng.choice(list(STEPS)) if glances else None, "Idle")

    def best_facing(self, view: View, here: Tile) -> Direction:
        targets = self.level.remaining_items(view.taken) or self.level.exits
        target = min(targets, key=lambda tile: math.dist(tile, here))
        if 0 < math.dist(target, here) * UNIT <= self.level.sight:
            return main_direction(target[0] - here[0], target[1] - here[1])
        return self.tilemap.most_open_direction(here)
