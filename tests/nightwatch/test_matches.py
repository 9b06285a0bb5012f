"""A match's phases and deadlines, on a clock that the test holds."""

import pytest

from rooms.models import Role
from rooms.transport.close_codes import CloseCode, DisconnectReason
from tests.support.nightwatch import Duel, Player, level_of, page, scores, start_playing, table

PHASES = ["Load", "Prepare", "Verify", "Countdown", "Play"]
BOTH_KINDS = pytest.mark.parametrize("relayed", [False, True], ids=["refereed", "relayed"])


@BOTH_KINDS
@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("how", ["quit", "close", "drop"])
async def test_leaving_in_any_phase_tells_the_partner_and_ends_the_room(relayed, phase, how):
    duel = Duel(relayed=relayed).reach(phase)
    if how == "quit":
        duel.guard.say(N_Quit=True)
    else:
        duel.guard.leave(DisconnectReason.LEFT if how == "close" else DisconnectReason.DROPPED)
    duel.wait(0)
    assert (duel.thief.errors, duel.thief.client.closed_with) == ([136], CloseCode.GOODBYE)
    assert scores(duel.stage) == ({1: 500} if phase == "Play" and not relayed else {})
    duel.wait(1)
    assert duel.stage.runner.stopping


async def test_a_match_that_the_site_cut_short_gives_no_score():
    duel = Duel().reach("Play")
    duel.guard.leave(DisconnectReason.SERVER)
    duel.wait(0)
    assert (duel.thief.errors, scores(duel.stage)) == ([136], {})


@BOTH_KINDS
@pytest.mark.parametrize("failed", [True, False], ids=["Failed", "silence"])
async def test_a_level_that_does_not_load_ends_the_match(relayed, failed):
    duel = Duel(relayed=relayed)
    duel.thief.say(N_LevelLoad="Success")
    duel.guard.say(N_LevelLoad="Failed") if failed else duel.wait(15)
    duel.wait(0)
    assert (duel.thief.errors, duel.guard.client.closed_with) == ([135], CloseCode.GOODBYE)


@BOTH_KINDS
async def test_after_30_seconds_the_guard_is_forced_and_2_later_placed_by_default(relayed):
    duel = Duel(relayed=relayed)
    duel.thief.say(N_LevelLoad="Success")
    duel.wait(5)
    duel.guard.say(N_LevelLoad="Success")
    duel.wait(29.9)
    assert duel.guard.heard("N_Force") == []
    duel.wait(2)
    assert (duel.guard.heard("N_Force"), duel.thief.heard("N_Init")) == ([True], [])
    duel.wait(0.2)
    assert duel.thief.heard("N_Init") == duel.guard.heard("N_Init")
    assert duel.thief.last("N_Init")["Positions"] == [[6, 3], [25, 3], [18, 14]]


async def test_a_guard_may_still_answer_the_force():
    duel = Duel().reach("Prepare")
    duel.wait(31)
    duel.guard.say(N_Init={"Positions": [[20, 1]]})
    duel.wait(5)
    assert duel.thief.heard("N_Init") == [{"Positions": [[20, 1]]}]


@pytest.mark.parametrize(("by_update", "seconds"), [(False, 6), (True, 3)])
async def test_silence_or_an_update_accepts_and_play_follows_the_countdown(by_update, seconds):
    duel = Duel().reach("Verify")
    if by_update:
        duel.thief.say(N_Update={"Direction": "E", "Speed": "Walk"})
    duel.wait(seconds)
    assert duel.thief.last("N_State")["Tick"] == 0
    duel.wait(0.52)
    assert (duel.thief.last("N_State")["Tick"], duel.thief.errors) == (10, [])


@pytest.mark.parametrize(
    "positions",
    [[[3, 17]], [[6, 3], [0, 0]], [[10, 9], [11, 9]], [[-4, 99]], [], [[20, 1]] * 4],
    ids=["beside the thief", "in a wall", "in the pond", "outside", "none", "too many"],
)
async def test_the_referee_ends_a_match_with_illegitimate_positions(positions):
    duel = Duel().reach("Verify", positions)
    assert duel.thief.heard("N_Init") == []
    assert [side.last("N_Error")["Message"] for side in (duel.thief, duel.guard)] == [
        "Connection closed because Guards were not positioned legitimately.",
        "Connection closed because you apparently tried to cheat!",
    ]


async def test_a_thief_can_reject_only_where_there_is_no_referee():
    relayed, refereed = Duel(relayed=True).reach("Verify"), Duel().reach("Verify")
    for duel in (relayed, refereed):
        duel.thief.say(N_Verify="Rejected")
        duel.wait(4)
    assert (relayed.thief.errors, relayed.guard.errors) == ([137], [138])
    assert (refereed.thief.errors, refereed.guard.errors) == ([139], [])
    assert refereed.guard.last("N_Phase")["Name"] == "Play"


@pytest.mark.parametrize(
    ("role", "claim"),
    [
        ("thief", {"Pickup": 0}),
        ("thief", {"Pickup": -1}),
        ("thief", {"Knockout": 0}),
        ("thief", {"Knockout": 9}),
        ("thief", {"Escaped": True}),
        ("thief", {"Caught": True}),
        ("guard", {"Caught": True}),
        ("guard", {"Escaped": True}),
        ("guard", {"Smoke": True}),
        ("guard", {"Guard": 3}),
    ],
    ids=str,
)
async def test_a_false_claim_is_refused_and_not_passed_on(role, claim):
    duel = Duel().reach("Play")
    liar, other = (duel.thief, duel.guard) if role == "thief" else (duel.guard, duel.thief)
    liar.say(N_Update=claim)
    duel.wait(1)
    assert (liar.errors, other.errors, other.heard("N_Update")) == ([139], [], [])
    assert (duel.thief.last("N_State")["Taken"], duel.thief.heard("N_Result")) == ([], [])


@BOTH_KINDS
@pytest.mark.parametrize(
    ("phase", "role", "message"),
    [
        ("Load", "thief", {"N_Update": {"Speed": "Run"}}),
        ("Load", "guard", {"N_Init": {"Positions": [[20, 1]]}}),
        ("Prepare", "thief", {"N_Init": {"Positions": [[20, 1]]}}),
        ("Prepare", "thief", {"N_Verify": "Accepted"}),
        ("Verify", "guard", {"N_Verify": "Rejected"}),
        ("Play", "guard", {"N_Init": {"Positions": [[20, 1]]}}),
        ("Play", "thief", {"N_Verify": "Rejected"}),
        ("Play", "thief", {"N_LevelLoad": "Failed"}),
        ("Play", "thief", {"N_Table": {"Role": "Guard"}}),
    ],
    ids=str,
)
async def test_a_message_out_of_phase_gets_an_error_and_ends_nothing(relayed, phase, role, message):
    duel = Duel(relayed=relayed).reach(phase)
    getattr(duel, role).say(**message)
    duel.wait(1)
    assert duel.thief.errors + duel.guard.errors == getattr(duel, role).errors == [131]
    assert duel.thief.client.closed_with is None


async def test_the_guard_is_sent_the_same_frames_wherever_an_unnoticed_thief_goes():
    still, sneaking = Duel().reach("Play"), Duel().reach("Play")
    for direction in "ENWS":
        sneaking.thief.say(N_Update={"Direction": direction, "Speed": "Run"})
        still.wait(0.5), sneaking.wait(0.5)
    assert sneaking.thief.last("N_State")["Thief"] != still.thief.last("N_State")["Thief"]
    assert sneaking.guard.client.heard == still.guard.client.heard


async def test_an_order_takes_effect_on_the_tick_that_it_names():
    duel = Duel().reach("Play")
    duel.thief.say(N_Update={"Direction": "E", "Speed": "Walk", "Tick": 5})
    duel.thief.say(N_Update={"Speed": "Idle", "Tick": 8})
    duel.wait(1)
    places = [state["Thief"]["X"] for state in duel.thief.heard("N_State")]
    assert places[3:10] == [100, 100, 106, 112, 118, 118, 118]


async def test_dawn_ends_a_match_and_scores_both_sides():
    duel = Duel().reach("Play")
    duel.wait(122)
    assert duel.thief.last("N_Update") == {"Caught": True}
    assert duel.guard.last("N_Result")["Reason"] == "Time"
    assert (scores(duel.stage), duel.guard.client.closed_with) == (
        {1: 0, 2: 1400},
        CloseCode.GOODBYE,
    )


async def test_a_relayed_match_drops_the_keys_of_the_other_role():
    duel = Duel(relayed=True, level="N_Fortress").reach("Play")
    duel.thief.say(N_Update={"Caught": True})
    duel.thief.say(N_Update={"Pickup": 0, "Caught": True, "Mood": "sly"})
    duel.guard.say(N_Update={"Guard": 0, "Speed": "Run", "Escaped": True, "Knockout": 1})
    assert duel.guard.heard("N_Update") == [{"Pickup": 0}]
    assert duel.thief.heard("N_Update") == [{"Speed": "Run", "Guard": 0}]


async def test_a_client_that_prepares_can_play_one_that_does_not():
    duel = Duel(relayed=True, level="N_Fortress").reach("Prepare")
    duel.thief.say(N_Update={"Speed": "Run"})
    duel.guard.say(N_Init={"Positions": [[1.5, 2]]})
    duel.wait(60)
    assert duel.thief.heard("N_Init") == [{"Positions": [[1.5, 2]]}]
    assert duel.guard.client.heard[1:] == [{"N_Update": {"Speed": "Run"}}]


async def test_pages_agree_on_a_match_and_swap_roles_for_the_rematch():
    stage = table(role="Guard")
    ada, ben = page(stage, "a", 1), page(stage, "b", 2)
    ada.say(N_Table={"Ready": True})
    ben.say(N_Table={"Level": "N_Prison"})
    ben.say(N_Table={"Level": "N_Park", "Ready": True})
    assert ada.last("N_Table")["Ready"] == ["b"]
    start_playing(stage, ben, ada)
    stage.clock.advance(120)
    assert ada.last("N_Table")["Wins"] == {"a": 1, "b": 0}
    ada.say(N_Table={"Ready": True}), ben.say(N_Table={"Ready": True})
    assert [setup["Role"] for setup in ada.heard("N_Setup")] == ["Guard", "Thief"]


@pytest.mark.parametrize("noticed", [True, False], ids=["dropped", "replaced"])
async def test_a_page_that_drops_stands_still_and_resumes_the_match(noticed):
    stage = table()
    thief, guard = page(stage, "a", 1), page(stage, "b", 2)
    start_playing(stage, thief, guard)
    thief.say(N_Update={"Direction": "N", "Speed": "Walk"})
    stage.clock.advance(0.2)
    spot = thief.last("N_State")["Thief"]["Y"]
    if noticed:
        thief.leave(DisconnectReason.DROPPED)
        stage.clock.advance(10)
    back = page(stage, "a", 1)
    stage.clock.advance(1)
    assert (back.last("N_Setup")["Role"], back.last("N_Phase")["Name"]) == ("Thief", "Play")
    assert (back.last("N_State")["Thief"]["Y"], guard.errors) == (spot, [])


async def test_one_player_in_both_seats_gets_no_score():
    stage = table()
    thief, guard = page(stage, "a", 1), page(stage, "b", 1)
    start_playing(stage, thief, guard)
    thief.say(N_Quit=True)
    assert (guard.last("N_Result")["Winner"], scores(stage)) == ("Guard", {})


@pytest.mark.parametrize("role", ["Thief", "Guard"])
async def test_the_computer_takes_either_role_at_once_and_gives_no_score(role):
    stage = table(role=role, computer=True)
    ada = page(stage, "a", 1)
    ada.say(N_LevelLoad="Success")
    friend = page(stage, "b", 2)
    stage.clock.advance(160)
    assert (ada.last("N_Setup")["Role"], scores(stage)) == (role, {})
    assert ada.last("N_Result")["Reason"] in ("Escaped", "Caught", "Time")
    assert friend.heard("N_State") == []
    assert set(friend.last("N_Table")["Seats"].values()) == {"a", "b"}


async def test_a_moderator_sees_both_sides_but_a_creator_without_a_seat_neither():
    stage = table()
    thief, guard = page(stage, "a", 1), page(stage, "b", 2)
    start_playing(stage, thief, guard)
    creator = Player(stage, is_page=True, role=Role.WATCHER)
    moderator = Player(stage, is_page=True, role=Role.MODERATOR)
    stage.clock.advance(1)
    assert {"Thief", "Guards"} <= moderator.last("N_State").keys()
    assert (creator.last("N_Table")["Playing"], creator.heard("N_State")) == (True, [])


@pytest.mark.parametrize("how", ["removed", "removed while away", "worker stopped"])
async def test_nobody_wins_a_match_whose_other_player_was_put_out(how):
    stage = table()
    thief, guard = page(stage, "a", 1), page(stage, "b", 2)
    start_playing(stage, thief, guard)
    if how != "removed":
        guard.leave(
            DisconnectReason.SERVER if how == "worker stopped" else DisconnectReason.DROPPED
        )
    if how != "worker stopped":
        stage.room.seating.remove("b", {})
    stage.clock.advance(31)
    assert thief.heard("N_Result") == [{"Winner": None, "Reason": "Left", "Points": {}}]
    assert (thief.errors, scores(stage)) == ([136], {})


async def test_nothing_can_be_stolen_before_play_begins():
    stage = table()
    stage.room.built_in_levels = {"N_Park": level_of(f"{'.' * 21} $TX{'.' * 17}<")}
    thief, guard = page(stage, "a", 1), page(stage, "b", 2)
    for message in ({"N_Table": {"Ready": True}}, {"N_LevelLoad": "Success"}):
        thief.say(**message), guard.say(**message)
    guard.say(N_Init={"Positions": [[20, 1]]})
    thief.say(N_Update={"Direction": "N", "Pickup": 0, "Escaped": True})
    stage.clock.advance(4)
    state = thief.last("N_State")
    assert (state["Thief"]["Direction"], state["Taken"], thief.heard("N_Result")) == ("N", [], [])
    assert thief.errors == [139]
