from random import Random

import msgspec
import pytest

from sketch.built_in_words import built_in_words
from sketch.protocol import Viewer, view_for
from sketch.rules import game as rules
from sketch.rules import picture
from sketch.rules.deck import Deck
from sketch.rules.game import Game, Player, Settings
from sketch.rules.state import Outcome, Phase, State

AWAY, MUTED = Player(connected=False), Player(muted=True)


def new_game(names="abc", rounds=1, networks="", seed=0):
    deck = Deck(built_in_words(), (), only_own=False)
    game = Game(State(), Settings(rounds, 80, 5), deck, Random(seed))
    game.players = {key: Player(network=key if key in networks else "") for key in names}
    game.start()
    return game


def draw(game):
    game.choose(0)
    game.state.turn.has_picture = True
    return game.state.turn


def wait(game, seconds):
    for _ in range(seconds):
        game.advance(1)


def play_turn(game):
    """Everybody guesses at once. Returns the drawer."""
    turn = draw(game)
    for player in game.players:
        game.guess_right(player)
    game.advance(0)
    game.advance(5)
    return turn.drawer


def play_out(game):
    drawers = ""
    while game.is_running:
        drawers += play_turn(game)
    return drawers


def test_every_right_guess_scores_by_speed_and_the_drawer_gets_the_average():
    turn = draw(game := new_game("abcd"))
    game.guess_right("b")
    wait(game, 40)
    for player in "abc":
        game.guess_right(player)
    wait(game, 40)
    assert turn.outcome is Outcome.TIME_UP
    assert game.state.points == {"b": 500, "c": 300, "a": 266}


def test_everybody_draws_once_a_round_and_a_newcomer_too():
    game = new_game("ab", rounds=2)
    play_turn(game)
    game.players["c"] = Player()
    assert play_out(game) == "bcabc"
    assert len({each.word for each in game.state.gallery}) == 6
    game.start()
    assert (game.state.points, game.state.gallery, game.state.turn_number) == ({}, [], 7)


def test_newcomers_cannot_make_a_round_endless():
    game = new_game("ab")
    for number in range(100):
        game.players[str(number)] = Player()
        if game.is_running:
            del game.players[play_turn(game)]
    assert game.state.turns_played == rules.MAX_PLAYERS


def test_a_drawer_who_does_nothing_gets_a_word_and_then_loses_the_turn():
    game = new_game()
    wait(game, rules.CHOOSING_SECONDS + rules.IDLE_SECONDS)
    assert (game.state.turn.outcome, game.state.gallery) == (Outcome.NO_DRAWER, [])


@pytest.mark.parametrize(("drawer", "seconds"), [(AWAY, rules.AWAY_SECONDS), (MUTED, 1), (None, 1)])
@pytest.mark.parametrize("has_chosen", [False, True])
def test_a_drawer_who_sleeps_is_muted_or_leaves_stalls_nobody(drawer, seconds, has_chosen):
    game = new_game()
    if has_chosen:
        draw(game)
    game.players = {key: each for key, each in (game.players | {"a": drawer}).items() if each}
    wait(game, seconds + 5 * has_chosen)
    assert (game.state.phase, game.state.turn.drawer) == (Phase.CHOOSING, "b")


def test_a_guesser_who_reloads_is_waited_for_but_not_one_who_sleeps():
    turn = draw(game := new_game())
    game.players["c"] = AWAY
    game.guess_right("b")
    wait(game, rules.AWAY_SECONDS - 1)
    assert turn.outcome is None
    wait(game, 1)
    assert turn.outcome is Outcome.ALL_GUESSED


def test_a_phone_that_sleeps_keeps_its_points_and_its_turn():
    game = new_game("ab")
    play_turn(game)
    game.players["b"] = AWAY
    wait(game, 40)
    assert game.state.phase is Phase.PAUSED
    game.players["b"] = Player()
    game.advance(0)
    assert (game.state.turn.drawer, game.state.points) == ("b", {"a": 500, "b": 500})
    game.players["b"] = AWAY
    wait(game, rules.AWAY_SECONDS + rules.PAUSE_SECONDS)
    assert game.state.phase is Phase.OVER


def test_time_stands_still_while_nobody_is_connected():
    draw(game := new_game())
    game.players = dict.fromkeys(game.players, AWAY)
    wait(game, 100)
    assert (game.state.phase, game.state.seconds_left) == (Phase.DRAWING, 80)


@pytest.mark.parametrize(
    ("names", "networks", "score"),
    [
        ("abc", "a", (500, True)),
        ("abcdefgh", "a", (500, True)),
        ("abc", "", (500, False)),
        ("ab", "ab", (500, False)),
    ],
)
def test_the_leaderboard_needs_three_players_on_two_networks(names, networks, score):
    play_out(game := new_game(names, rounds=3, networks=networks))
    assert game.leaderboard_score("a") == score


def test_a_stranger_who_looks_in_for_one_turn_ranks_only_that_turn():
    game = new_game("abcd", rounds=3, networks="d")
    play_turn(game)
    del game.players["d"]
    play_out(game)
    assert game.leaderboard_score("b") == (500 // 9, True)


@pytest.mark.parametrize("seed", range(20))
def test_any_game_ends_survives_storing_and_keeps_its_secret(seed):
    rng, game = Random(seed), new_game("abcd", rounds=2, seed=seed)
    for _ in range(3000):
        player = rng.choice("abcde")
        action = rng.randrange(8)
        if action == 0:
            game.players[player] = rng.choice([Player(), Player(), AWAY, MUTED])
        elif action == 1 and player != "a" and rng.random() < 0.2:
            game.players.pop(player, None)
        elif action == 2 and game.state.phase is Phase.CHOOSING:
            draw(game)
        elif action == 3 and player in game.players:
            game.guess_right(player)
        game.advance(rng.random() * 4)
        game.state = msgspec.json.decode(msgspec.json.encode(game.state), type=State)
        if not game.is_running:
            break
        view = view_for(Viewer("en", knows_secret=False), game, {}, is_for_group=False)
        if view.phase is not Phase.REVEAL:
            assert (view.word, view.choices, view.gallery) == ("", [], [])
    assert game.state.phase is Phase.OVER


@pytest.mark.parametrize(
    ("mark", "most"),
    [
        (picture.Undo(), picture.MAX_COST),
        (picture.Fill(0, 0, 0), 200),
        (picture.Line([(0, 0), (1199, 899)] * 100), 2),
    ],
)
def test_a_picture_is_bounded_by_what_it_costs_to_show(mark, most):
    full = picture.Picture([mark] * (picture.MAX_COST + 1))
    assert (len(full.marks), full.is_full, full.add([picture.Clear()])) == (most, True, [])
