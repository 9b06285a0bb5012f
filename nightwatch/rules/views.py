"""What each side can see or hear. This is the only place that filters a heist's secrets."""

from msgspec import Struct

from nightwatch.rules.actors import Detector, Mood, Role, Speed
from nightwatch.rules.heist import Heist, Noise
from nightwatch.rules.tilemap import UNIT, Direction

THIEF_SIGHT = 11 * UNIT
# How far away the thief hears a guard, even through walls.
GUARD_NOISE_RADIUS: dict[Speed, int] = {"Idle": 4 * UNIT, "Walk": 5 * UNIT, "Run": 9 * UNIT}


class ViewStruct(Struct, rename="pascal", omit_defaults=True):
    pass


class ThiefView(ViewStruct):
    x: int
    y: int
    direction: Direction
    speed: Speed
    exposure: int


class GuardView(ViewStruct):
    number: int
    x: int
    y: int
    gaze: int
    reach: int
    speed: Speed
    mood: Mood


class CameraView(ViewStruct):
    gaze: int
    mood: Mood


class CloudView(ViewStruct):
    x: int
    y: int
    until: int


class View(ViewStruct):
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
    view = full_view(heist)
    view.guards = [each for each in view.guards if thief_notices(heist, heist.guards[each.number])]
    view.smoke, view.pace = heist.smoke_bombs, heist.run_speed
    for each in view.guards:
        if heist.can_knock_out(heist.guards[each.number]):
            view.victim = each.number
    return view


def guard_view(heist: Heist) -> View:
    return View(
        tick=heist.tick,
        guards=guard_states(heist),
        taken=list(heist.known_thefts),
        cameras=camera_states(heist),
        noises=[noise for noise in heist.noises if noise.heard],
        clouds=[CloudView(each.x, each.y, each.until) for each in heist.clouds if each.noticed],
        thief=thief_state(heist) if heist.thief_is_seen else None,
        steered=heist.steered,
    )


def full_view(heist: Heist) -> View:
    """For a moderator."""
    return View(
        tick=heist.tick,
        guards=guard_states(heist),
        taken=list(heist.taken),
        cameras=camera_states(heist),
        noises=heist.noises,
        clouds=[CloudView(each.x, each.y, each.until) for each in heist.clouds],
        thief=thief_state(heist),
        seen=heist.thief_is_seen,
    )


def thief_notices(heist: Heist, guard: Detector) -> bool:
    x, y = heist.thief.x, heist.thief.y
    distance = guard.distance_to(x, y)
    return distance <= GUARD_NOISE_RADIUS[guard.speed] or (
        distance <= THIEF_SIGHT and heist.tilemap.is_clear(guard.x, guard.y, x, y)
    )


def thief_state(heist: Heist) -> ThiefView:
    thief = heist.thief
    return ThiefView(thief.x, thief.y, thief.direction, thief.speed, heist.exposure)


def guard_states(heist: Heist) -> list[GuardView]:
    return [
        GuardView(number, each.x, each.y, each.gaze, each.reach, each.speed, each.mood)
        for number, each in enumerate(heist.guards)
    ]


def camera_states(heist: Heist) -> list[CameraView]:
    return [CameraView(each.gaze, each.mood) for each in heist.cameras]
