"""The room on a clock, and with commits, of the test's own."""

import json
from random import Random

import pytest

from bench.harness.stage import Stage, client, settle
from rooms.cluster.events import MemberChanged
from rooms.models import Role
from rooms.runtime.members import Connection
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import payloads
from simplecity.deltas import MAP, OVERLAYS
from simplecity.options import Options
from simplecity.protocol import report
from tests.support.simplecity import NO_UUID, TOWN, area_command

OWNER = 1


class Builder:
    def __init__(self, stage, **fields):
        self.stage, self.lines, self.closed_with = stage, [], None
        self.connection = Connection(client(**fields), self.write, self.shut)
        stage.runner.attach(self.connection)

    def write(self, frames):
        self.lines += [payload.decode() for payload in payloads(frames)]

    def shut(self, code, message):
        self.closed_with = code

    def say(self, *commands):
        for command in commands:
            self.stage.deliver(self, f"{NO_UUID} {command}".encode())

    def take(self):
        lines, self.lines = self.lines, []
        return [line.removeprefix(f"{NO_UUID} ") for line in lines]

    async def build_town(self):
        self.say(*(area_command(*each) for each in TOWN))
        await commit_all(self.stage)

    def leave(self):
        self.stage.runner.detach(self.connection, DisconnectReason.LEFT)


@pytest.fixture
async def open_stage():
    stages = []

    def open_one(size=16, state=""):
        stages.append(Stage("simplecity", state, options=Options(size, 1).stored(), owner_id=OWNER))
        return stages[-1]

    yield open_one
    for stage in stages:
        stage.runner.abandon()
        await commit_all(stage)


@pytest.fixture
def stage(open_stage):
    return open_stage()


async def commit_all(stage):
    await settle()
    while stage.writer.waiting:
        await stage.commit()


async def test_an_edit_is_shown_to_nobody_before_its_commit(stage):
    builder, page = Builder(stage), Builder(stage, is_page=True, seat="a")
    builder.take(), page.take()
    builder.say("setZoneGrid 0 0 1", "getMoney")
    stage.clock.advance(1)
    assert builder.lines == page.lines == []
    await stage.commit()
    assert [line.split()[0] for line in builder.take()] == ["98", "simulationTick"]
    assert json.loads(page.take()[0])["zones"] == [[0, "1"]]


async def test_ticks_wait_for_no_commit_and_progress_is_saved_now_and_then(stage):
    builder = Builder(stage)
    stage.clock.advance(45)
    await settle()
    assert len(builder.take()) == 45
    assert (len(stage.writer.behind), stage.writer.waiting) == (2, [])


async def test_a_paused_city_is_not_saved_again_and_again(stage):
    Builder(stage).say("pause")
    await commit_all(stage)
    stage.clock.advance(100)
    assert stage.writer.behind == []


async def test_time_stands_still_without_a_builder_and_a_watcher_changes_nothing(stage):
    builder, watcher = Builder(stage, seat="a"), Builder(stage, role=Role.WATCHER)
    stage.clock.advance(3)
    stage.runner.detach(builder.connection, DisconnectReason.DROPPED)
    stage.clock.advance(10)
    watcher.take()
    watcher.say("setZoneGrid 0 0 1", "pause", "getTime")
    assert watcher.take() == ["ERR watchers cannot change the city"] * 2 + ["3"]
    Builder(stage, seat="a")
    stage.clock.advance(1)
    assert stage.room.session.city.time == 4


async def test_a_room_wakes_as_it_was_stored(open_stage, stage):
    builder = Builder(stage, player_id=2)
    await builder.build_town()
    builder.say("setSpeed 200", "setTaxRate 8")
    stage.clock.advance(10)
    woken = open_stage(state=stage.room.dump())
    Builder(woken)
    for each in (stage, woken):
        each.clock.advance(10)
    assert woken.room.session.city.time == 40
    assert woken.room.dump() == stage.room.dump()


async def test_only_the_owner_quits_or_starts_and_shutdown_ends_only_a_socket(stage):
    owner, guest = Builder(stage, player_id=OWNER), Builder(stage, player_id=2)
    refusal = "ERR only the room's owner can start or quit its city"
    guest.say("quitGame")
    owner.say("quitGame")
    guest.say("startGame", "shutdown", "getTime")
    owner.say("startGame", "gameExists")
    await commit_all(stage)
    assert guest.take() == [refusal, refusal, "OK shutting down simulation systems process"]
    assert owner.take() == ["OK quitting game", "OK starting game", "true"]
    assert (guest.closed_with, len(stage.room.members)) == (CloseCode.GOODBYE, 1)


async def test_a_builder_scores_each_new_peak_once_and_an_onlooker_none(stage):
    scores = []
    stage.room.save_score = lambda member, points: scores.append((member.player_id, points))
    builder, onlooker = Builder(stage, seat="b", player_id=2), Builder(stage, player_id=3)
    owner = Builder(stage, player_id=OWNER)
    await builder.build_town()
    stage.clock.advance(30)
    city = stage.room.session.city
    latecomer = Builder(stage, player_id=4)
    latecomer.say("setZoneGrid 1 3 0")
    for each in (builder, onlooker, latecomer):
        each.leave()
    Builder(stage, seat="b", player_id=2).leave()
    assert scores == [(2, first := city.peak)]

    Builder(stage, seat="b", player_id=2)
    stage.clock.advance(30)
    owner.say("quitGame", "startGame")
    stage.runner.stop(CloseCode.COME_BACK, {})
    assert scores == [(2, first), (2, city.peak)]


async def test_requests_for_a_whole_large_map_are_rationed_for_each_socket(open_stage):
    stage = open_stage(size=64)
    greedy, other = Builder(stage), Builder(stage)
    greedy.say(*["getZoneGrid"] * 70, "getMoney")
    other.say("getZoneGrid")
    assert [line[:3] for line in greedy.take()] == ['{"z'] * 62 + ["ERR"] * 8 + ["100"]
    assert other.take()[0].startswith("{")


async def test_a_moderators_word_reaches_a_plain_client_as_one_line(stage):
    builder = Builder(stage)
    stage.runner.reconfigure(stage.room.config, {"text": "Be kind.\r\nPlease."})
    assert builder.lines == [f"{NO_UUID} NOTICE Be kind. Please."]


class Mirror:
    """Applies a page's messages as its script does."""

    def __init__(self, page):
        self.page = page

    def catch_up(self):
        for delta in map(json.loads, self.page.take()):
            if "side" in delta:
                names = [*MAP, *OVERLAYS]
                self.layers = {name: bytearray((delta["side"] or 0) ** 2) for name in names}
                self.stats, self.money = {}, []
            if delta.get("type") == "overlay":
                if delta["fresh"]:
                    self.layers[delta["name"]] = bytearray(len(self.layers["zones"]))
                delta[delta["name"]] = delta["patches"]
            for name in delta.keys() & {*MAP, *OVERLAYS}:
                for first, text in delta[name]:
                    self.layers[name][first : first + len(text)] = [ord(c) - 48 for c in text]
            self.stats = getattr(self, "stats", {}) | delta.get("stats", {})
            if "history" in delta:
                self.money[delta["history"][1] :] = delta["history"][2]


@pytest.mark.parametrize("seed", range(3))
async def test_pages_that_apply_only_changes_always_have_the_rooms_city(stage, seed):
    rng, owner, mirrors = Random(seed), Builder(stage, player_id=OWNER), {}
    for turn in range(100):
        if turn in (0, 12):
            owner.say("quitGame", "startGame")
            await owner.build_town()
        owner.say(f"setZoneGrid {rng.randrange(16)} {rng.randrange(16)} {rng.randrange(5)}")
        if turn % 25 == 0:
            mirrors[Mirror(Builder(stage, is_page=True, seat=str(turn)))] = None
        if turn % 7 == 0:
            mirror = rng.choice(list(mirrors))
            mirrors[mirror] = rng.choice([*OVERLAYS, None])
            mirror.page.say(f"showOverlay {mirrors[mirror] or ''}")
        stage.clock.advance(rng.choice([0.1, 1, 20]))
        await commit_all(stage)
        city = stage.room.session.city
        for mirror, overlay in mirrors.items():
            mirror.catch_up()
            for name, layer in (MAP | ({overlay: OVERLAYS[overlay]} if overlay else {})).items():
                assert mirror.layers[name] == layer(city), name
            assert report(city).items() <= mirror.stats.items()
            assert mirror.money == city.history.money
    assert city.history.step > 3


async def test_a_guest_who_signs_in_is_still_a_builder_and_scores_the_peak(stage, monkeypatch):
    scores = []
    monkeypatch.setattr(
        stage.room, "save_score", lambda member, points: scores.append((member.player_id, points))
    )
    builder = Builder(stage, player_id=7)
    await builder.build_town()
    stage.clock.advance(50)
    stage.runner.moderator.apply(MemberChanged(player_id=7, new_player_id=8), [])
    builder.leave()
    assert scores == [(8, stage.room.session.city.peak)]


def of_type(page, kind):
    return [each for each in map(json.loads, page.take()) if each.get("type") == kind]


async def test_each_builder_undoes_only_their_own_last_edit_also_after_a_reload(stage):
    ada, ben = (Builder(stage, is_page=True, seat=seat) for seat in "ab")
    ada.say("pause", "setZoneGrid 0 0 4", "setZoneGrid 1 0 4")
    ben.say("setZoneGrid 2 0 1")
    ada = Builder(stage, is_page=True, seat="a")
    await commit_all(stage)
    assert of_type(ada, "city")[0]["undoable"] == ["a", "b"]
    ada.say("undo", "undo")
    await commit_all(stage)
    assert [reply["text"] for reply in of_type(ada, "reply")] == ["ERR nothing to undo"]
    city = stage.room.session.city
    assert (list(city.zones[:3]), city.money) == ([4, 0, 1], 97)

    ada.say("setZoneGrid 2 0 4")
    stage.clock.advance(0.1)
    await commit_all(stage)
    assert of_type(ben, "city")[-1]["undoable"] == ["a"]


async def test_an_edit_of_the_old_city_cannot_be_undone_in_the_new_one(stage):
    owner, ben = Builder(stage, player_id=OWNER), Builder(stage, is_page=True, seat="b")
    ben.say("setZoneGrid 0 0 1")
    owner.say("quitGame", "startGame", "setZoneGrid 0 0 4")
    ben.say("undo")
    assert (stage.room.session.city.zones[0], stage.room.session.city.money) == (4, 99)


async def test_the_others_hear_once_that_the_owner_started_over_even_if_they_were_away(
    stage, open_stage
):
    owner = Builder(stage, is_page=True, seat="o", player_id=OWNER)
    here, away = (Builder(stage, is_page=True, seat=str(n), player_id=n) for n in (2, 3))
    await away.build_town()
    stage.clock.advance(30)
    told = [{"type": "cleared", "peak": stage.room.session.city.peak}]
    away.leave()
    owner.say("quitGame", "startGame")
    await commit_all(stage)
    assert (of_type(here, "cleared"), of_type(owner, "cleared")) == (told, [])
    woken = open_stage(state=stage.room.dump())
    visits = [Builder(woken, is_page=True, seat=seat) for seat in ("3", "3", "new")]
    assert [of_type(each, "cleared") for each in visits] == [told, [], []]
