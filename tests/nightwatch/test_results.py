"""Who wins a match that ends early, whether it counts, and what a reload or a restart keeps."""

import pytest

from bench.harness.stage import Stage
from nightwatch.options import Booking, Options
from nightwatch.rules import scoring
from nightwatch.rules.heist import Heist, Outcome
from rooms.cluster.events import MemberChanged
from rooms.transport.close_codes import CloseCode, DisconnectReason
from tests.support.nightwatch import level_of, page, scores, start_playing, table

ADA, BEN = 1, 2
QUICK = Options(bookings=[Booking("Thief", "a"), Booking("Guard", "b")]).stored()
# Neither side can reach the other, so dawn comes after 30 s.
APART = level_of(f"X$T..{'#' * 19} {'#' * 19}.>...", Seconds=30)


def playing(bens_address="10.0.0.2", bens_id=BEN, **server):
    """Ada is the thief."""
    stage = Stage("nightwatch", limit=2, **{"options": {}} | server)
    stage.room.built_in_levels = {"N_Park": APART}
    ada, ben = page(stage, "a", ADA), page(stage, "b", bens_id, address=bens_address)
    start_playing(stage, ada, ben)
    return stage, ada, ben


def pace_until_dawn(stage, *players):
    for direction in "EW" * 31:
        for each in players:
            each.say(N_Update={"Direction": direction, "Speed": "Walk"})
        stage.clock.advance(0.5)


def result(player):
    return player.last("N_Table")["Result"]


def restarted(stage):
    """From what the room has asked to be written, since a crash runs no hook."""
    saves = [job for job in stage.writer.behind if job.func.__name__ == "write_progress"]
    options = stage.room.config.options
    return Stage("nightwatch", saves[-1].args[1], stage.saved()[1], limit=2, options=options)


async def test_a_match_that_both_sides_play_is_ranked():
    stage, ada, ben = playing()
    pace_until_dawn(stage, ada, ben)
    assert (scores(stage, only_ranked=True), result(ada)["Caveat"]) == ({ADA: 0, BEN: 1400}, None)


@pytest.mark.parametrize("who", ["nobody", "thief", "guard", "both, briefly", "both, into a wall"])
async def test_idle_play_is_stored_but_not_ranked(who):
    stage, ada, ben = playing()
    if who.startswith("both"):
        for each in (ada, ben):
            way = "N" if "wall" in who else "E"
            each.say(N_Update={"Direction": way, "Speed": "Walk"})
    pace_until_dawn(stage, *{"thief": [ada], "guard": [ben]}.get(who, []))
    assert (len(scores(stage)), scores(stage, only_ranked=True)) == (2, {})
    assert result(ben)["Caveat"] == "Idle"


@pytest.mark.parametrize(
    ("room", "caveat", "stored"),
    [
        ({"bens_address": "127.0.0.1"}, "SameNetwork", 2),
        ({"bens_id": ADA}, "SamePlayer", 0),
        ({"visibility": "unlisted"}, "Private", 2),
    ],
)
async def test_a_match_that_cannot_be_ranked_says_so_before_and_after(room, caveat, stored):
    stage, ada, ben = playing(**room)
    assert ben.heard("N_Table")[0]["Caveat"] == caveat
    pace_until_dawn(stage, ada, ben)
    assert (result(ada)["Caveat"], len(scores(stage))) == (caveat, stored)
    assert scores(stage, only_ranked=True) == {}


async def test_a_match_against_the_computer_says_that_it_is_not_saved():
    stage = table(computer=True)
    ada = page(stage, "a", ADA)
    ada.say(N_LevelLoad="Success")
    stage.clock.advance(160)
    assert (result(ada)["Caveat"], scores(stage)) == ("Computer", {})


def test_guards_wins_differ_by_time_and_loot_and_all_beat_the_old_maximum():
    level = level_of("X$$T#.>")

    def points(seconds, stolen):
        heist = Heist(level, level.guards)
        heist.tick, heist.taken = 20 * seconds, dict.fromkeys(range(stolen), 0)
        heist.outcome = Outcome("Guard", "Caught")
        return scoring.points(heist, "Guard")["Guard"]

    assert points(20, 0) > points(21, 0) > points(21, 1) > points(119, 2) > 1000


async def test_who_drops_out_comes_back_to_the_result_that_the_winner_saw():
    stage, ada, ben = playing()
    ben.leave(DisconnectReason.DROPPED)
    stage.room.match.heist.last_tick *= 4
    stage.clock.advance(31)
    assert result(page(stage, "b", BEN)) == result(ada)
    assert result(ada).items() >= {"Winner": "Thief", "Reason": "Dropped"}.items()
    assert result(ada)["Seats"] == {"Thief": "a", "Guard": "b"}


async def test_a_creator_who_removes_their_opponent_forfeits():
    stage, ada, ben = playing(owner_id=ADA)
    stage.room.seating.remove("b", {})
    assert result(ben) == result(ada)
    assert (result(ada)["Winner"], result(ada)["Reason"]) == ("Guard", "RemovedByCreator")
    assert scores(stage) == {BEN: 500}


async def test_a_creator_who_closes_the_room_forfeits_but_a_restart_forfeits_nobody():
    (closed, *_), (stopped, *_) = playing(owner_id=ADA), playing(owner_id=ADA)
    closed.runner.stop(CloseCode.ROOM_ENDED, {})
    stopped.runner.stop(CloseCode.COME_BACK, {})
    assert (scores(closed), scores(stopped)) == ({BEN: 500}, {})


@pytest.mark.parametrize("how", ["removed", "erased"])
async def test_a_player_whom_a_moderator_removes_or_who_deletes_their_data_forfeits(how):
    stage, ada, _ = playing(owner_id=ADA)
    stage.runner.moderator.apply(MemberChanged(player_id=BEN, **{how: True}), [])
    assert (result(ada)["Winner"], scores(stage)) == ("Thief", {ADA: 500})


async def test_after_a_restart_a_finished_quick_match_waits_for_its_rematch():
    before, ada, _ = playing(options=QUICK)
    before.clock.advance(31)
    stage, shown = restarted(before), ada.last("N_Table")
    ada, ben = page(stage, "a", ADA), page(stage, "b", BEN, address="10.0.0.2")
    stage.clock.advance(200)
    assert (ada.heard("N_Setup"), ben.last("N_Table"), scores(stage)) == ([], shown, {})
    ada.say(N_Table={"Ready": True}), ben.say(N_Table={"Ready": True})
    assert ada.last("N_Setup")["Role"] == "Guard"


async def test_a_restart_in_mid_match_gives_both_no_result_and_starts_nothing():
    stage = restarted(playing(options=QUICK)[0])
    ada, ben = page(stage, "a", ADA), page(stage, "b", BEN)
    assert result(ada) == result(ben)
    assert (result(ada)["Winner"], result(ada)["Reason"]) == (None, "Interrupted")
    assert ben.heard("N_Setup") == []


async def test_a_draft_of_the_posts_is_secret_and_outlasts_its_page():
    stage = Stage("nightwatch", limit=2, options=QUICK)
    ada, ben = page(stage, "a", ADA), page(stage, "b", BEN)
    ada.say(N_LevelLoad="Success"), ben.say(N_LevelLoad="Success")
    ben.say(N_Draft=(draft := {"Positions": [[20, 1]], "Directions": ["W"]}))
    ben.say(N_Draft={"Positions": [[0, 0]]})
    ada.say(N_Draft={"Positions": [[21, 1]]})
    ada, ben = page(stage, "a", ADA), page(stage, "b", BEN)
    assert (ada.heard("N_Draft"), ben.heard("N_Draft")) == ([], [draft])
    stage.clock.advance(33)
    assert ada.heard("N_Init") == [draft]


async def test_after_a_stall_both_sides_are_told_the_time_that_is_left():
    stage, ada, ben = playing()
    stage.clock.advance(9.5)
    stage.room.on_stall()
    assert ada.last("N_Phase") == ben.last("N_Phase") == {"Name": "Play", "Seconds": 20}
