"""What each side can see or hear. Nothing else decides what a player is told of a heist."""

from msgspec import Struct

from nightwatch.rules.figures import Mood, Role, Speed, Watcher
from nightwatch.rules.ground import UNIT, Direction
from nightwatch.rules.heist import Heist, Noise

THIEF_SIGHT = 11 * UNIT
# Keys and boots give a guard away, even through a wall.
GUARD_EARSHOT: dict[Speed, int] = {"Idle": 4 * UNIT, "Walk": 5 * UNIT, "Run": 9 * UNIT}


class Told(Struct, rename="pascal", omit_defaults=True):
    pass


class ThiefView(Told):
    x: int
    y: int
    direction: Direction
    speed: Speed
    exposure: int


class GuardView(Told):
    number: int
    x: int
    y: int
    gaze: int
    reach: int
    speed: Speed
    mood: Mood


class CameraView(Told):
    gaze: int
    mood: Mood


class CloudView(Told):
    x: int
    y: int
    until: int


class View(Told):
    tick: int
    guards: list[GuardView]
    taken: list[int]
    cameras: list[CameraView] = []
    noises: list[Noise] = []
    clouds: list[CloudView] = []
    thief: ThiefView | None = None
    # For the defender
    steered: int | None = None
    # For the thief
    seen: bool = False
    smoke: int | None = None
    pace: int | None = None
    # A guard whom the thief could knock out right now.
    victim: int | None = None


def view_for(role: Role, heist: Heist) -> View:
    return thief_view(heist) if role == "Thief" else guard_view(heist)


def thief_view(heist: Heist) -> View:
    view = whole_view(heist)
    view.guards = [each for each in view.guards if thief_notices(heist, heist.guards[each.number])]
    view.smoke, view.pace = heist.smoke_bombs, heist.running_pace
    for each in view.guards:
        if heist.can_knock_out(heist.guards[each.number]):
            view.victim = each.number
    return view


def guard_view(heist: Heist) -> View:
    return View(
        tick=heist.tick,
        guards=all_guards(heist),
        taken=list(heist.missed),
        cameras=all_cameras(heist),
        noises=[noise for noise in heist.noises if noise.heard],
        clouds=[CloudView(each.x, each.y, each.until) for each in heist.clouds if each.noticed],
        thief=the_thief(heist) if heist.thief_is_seen else None,
        steered=heist.steered,
    )


def whole_view(heist: Heist) -> View:
    """For a moderator."""
    return View(
        tick=heist.tick,
        guards=all_guards(heist),
        taken=list(heist.taken),
        cameras=all_cameras(heist),
        noises=heist.noises,
        clouds=[CloudView(each.x, each.y, each.until) for each in heist.clouds],
        thief=the_thief(heist),
        seen=heist.thief_is_seen,
    )


def thief_notices(heist: Heist, guard: Watcher) -> bool:
    x, y = heist.thief.x, heist.thief.y
    distance = guard.distance_to(x, y)
    return distance <= GUARD_EARSHOT[guard.speed] or (
        distance <= THIEF_SIGHT and heist.ground.is_clear(guard.x, guard.y, x, y)
    )


def the_thief(heist: Heist) -> ThiefView:
    thief = heist.thief
    return ThiefView(thief.x, thief.y, thief.direction, thief.speed, heist.exposure)


def all_guards(heist: Heist) -> list[GuardView]:
    return [
        GuardView(number, each.x, each.y, each.gaze, each.reach, each.speed, each.mood)
        for number, each in enumerate(heist.guards)
    ]


def all_cameras(heist: Heist) -> list[CameraView]:
    return [CameraView(each.gaze, each.mood) for each in heist.cameras]
