"""A defender who posts guards by the treasures, walks rounds, and follows up what it notices."""

import math
from random import Random

from nightwatch.rules.computer.walking import along, tile_of, way_to
from nightwatch.rules.figures import Speed
from nightwatch.rules.ground import STEPS, STOPS_GUARD, UNIT, Direction, Tile
from nightwatch.rules.level import Level, Post
from nightwatch.rules.orders import Order
from nightwatch.rules.views import GuardView, View

# Ticks
REACTION = (5, 11)
GLANCE = 9
REST = (15, 50)

# Steps
FROM_A_TREASURE = range(2, 5)
SEARCH_RADIUS = 6
WORTH_A_SWITCH = 4
WORTH_A_RUN = 4
TOO_FAR_TO_MATTER = 22

SEARCHES = 2


class ComputerDefender:
    def __init__(self, level: Level, rng: Random) -> None:
        self.level = level
        self.ground = level.ground
        self.rng = rng
        self.steered = 0
        self.goal: Tile | None = None
        self.hurries = False
        self.searches_left = 0
        # What it has noticed, and the tick when that sinks in.
        self.lead: Tile | None = None
        self.reacts_at = 0
        self.rests_until = 0
        self.missed: set[int] = set()
        self.fallen: set[int] = set()

    def place_guards(self) -> list[Post]:
        sights = [item.tile for item in self.level.items]
        self.rng.shuffle(sights)
        sights += self.level.exits
        allowed, posts = set(self.level.open_posts()), list[Post]()
        for number, default in enumerate(self.level.guards):
            sight = sights[number % len(sights)]
            if spots := [tile for tile in self.overlooking(sight) if tile in allowed]:
                tile = self.rng.choice(spots)
                allowed.remove(tile)
                posts.append(Post(tile, along(sight[0] - tile[0], sight[1] - tile[1])))
            else:
                posts.append(default)
        return posts

    def overlooking(self, sight: Tile) -> list[Tile]:
        steps = self.ground.steps_to(sight, STOPS_GUARD)
        seen = self.ground.view_from(sight, self.level.sight)
        return [tile for tile, _degrees, _distance in seen if steps.get(tile) in FROM_A_TREASURE]

    def decide(self, view: View) -> Order:
        awake = [guard for guard in view.guards if guard.mood != "Down"]
        self.notice(view)
        if not awake:
            return Order()
        if self.lead and view.tick >= self.reacts_at:
            self.follow_up(self.lead, awake)
        if view.guards[self.steered].mood == "Down":
            self.steered, self.goal = awake[0].number, None
        if self.goal is None and view.tick >= self.rests_until:
            self.choose_errand(view, awake)
        order = self.walk(view, view.guards[self.steered])
        order.guard = self.steered
        return order

    def notice(self, view: View) -> None:
        fallen = {guard.number: guard for guard in view.guards if guard.mood == "Down"}
        leads = [
            *(self.level.items[number].tile for number in view.taken if number not in self.missed),
            *(tile_of(g.x, g.y) for g in fallen.values() if g.number not in self.fallen),
            *(tile_of(noise.x, noise.y) for noise in view.noises),
        ]
        if view.thief:
            leads.append(tile_of(view.thief.x, view.thief.y))
        self.missed, self.fallen = set(view.taken), set(fallen)
        if leads:
            if self.lead is None:
                self.reacts_at = view.tick + self.rng.randint(*REACTION)
            self.lead = leads[-1]

    def follow_up(self, lead: Tile, awake: list[GuardView]) -> None:
        self.lead = None
        steps = self.ground.steps_to(lead, STOPS_GUARD)

        def effort(guard: GuardView) -> float:
            switch = 0 if guard.number == self.steered else WORTH_A_SWITCH
            return steps.get(tile_of(guard.x, guard.y), math.inf) + switch

        nearest = min(awake, key=effort)
        if effort(nearest) <= TOO_FAR_TO_MATTER:
            self.steered, self.goal = nearest.number, lead
            self.hurries, self.searches_left = True, SEARCHES

    def choose_errand(self, view: View, awake: list[GuardView]) -> None:
        """Searches on near the last lead, or else takes a guard to what is still worth guarding."""
        self.hurries = False
        if self.searches_left:
            self.searches_left -= 1
            guard = view.guards[self.steered]
            steps = self.ground.steps_to(tile_of(guard.x, guard.y), STOPS_GUARD)
            spots = [tile for tile, count in steps.items() if count == SEARCH_RADIUS]
        else:
            items = enumerate(self.level.items)
            sights = [item.tile for number, item in items if number not in view.taken]
            if len(sights) < 2:
                sights += self.level.exits

            def idleness(guard: GuardView) -> float:
                tile = tile_of(guard.x, guard.y)
                return min(math.dist(tile, sight) for sight in sights) + 6 * self.rng.random()

            self.steered = max(awake, key=idleness).number
            self.hurries = len(view.taken) >= len(self.level.items) - 1
            spots = self.overlooking(self.rng.choice(sights))
        self.goal = self.rng.choice(spots) if spots else None

    def walk(self, view: View, guard: GuardView) -> Order:
        here = tile_of(guard.x, guard.y)
        if view.thief and guard.mood == "Alert":
            dx, dy = view.thief.x - guard.x, view.thief.y - guard.y
            if math.hypot(dx, dy) < 1.5 * UNIT:
                return Order(along(dx, dy), "Walk")
        steps = self.ground.steps_to(self.goal, STOPS_GUARD) if self.goal else {}
        nearer = [
            tile
            for tile in self.ground.neighbours(here, STOPS_GUARD)
            if steps.get(tile, math.inf) < steps.get(here, 0)
        ]
        if not nearer:
            return self.look_around(view)
        # Straight on where that is as good: a zigzag would swing the beam about.
        step = min(nearer, key=lambda tile: self.turn_needed(guard, here, tile))
        speed: Speed = "Run" if self.hurries and steps[here] >= WORTH_A_RUN else "Walk"
        return Order(way_to(guard.x, guard.y, step), speed)

    @staticmethod
    def turn_needed(guard: GuardView, here: Tile, tile: Tile) -> float:
        angle = math.radians(guard.gaze)
        return -((tile[0] - here[0]) * math.cos(angle) + (tile[1] - here[1]) * math.sin(angle))

    def look_around(self, view: View) -> Order:
        if self.goal:
            self.goal, self.rests_until = None, view.tick + self.rng.randint(*REST)
        guard = view.guards[self.steered]
        here = tile_of(guard.x, guard.y)
        if self.rests_until - view.tick <= GLANCE:
            # It will be left so, to keep watch.
            return Order(self.best_outlook(view, here), "Idle")
        glances = view.tick % GLANCE == 0
        return Order(self.rng.choice(list(STEPS)) if glances else None, "Idle")

    def best_outlook(self, view: View, here: Tile) -> Direction:
        items = enumerate(self.level.items)
        sights = [item.tile for number, item in items if number not in view.taken]
        sight = min(sights or self.level.exits, key=lambda tile: math.dist(tile, here))
        if 0 < math.dist(sight, here) * UNIT <= self.level.sight:
            return along(sight[0] - here[0], sight[1] - here[1])
        return self.ground.most_open_way(here)
