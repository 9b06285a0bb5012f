"""A league's lasting code, who sees what, and the limits."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.utils import timezone

from buzzar.leagues import limits, models, nights, recording
from buzzar.leagues.season import Season
from buzzar.state import State
from rooms import lifecycle
from rooms.exceptions import RefusalError
from rooms.models import ReservedCode, Seat, Server
from rooms.moderation.apps import MODERATORS
from rooms.moderation.policy import policy
from rooms.moderation.words import WordList
from tests.support.accounts import Browser
from tests.support.buzzar import Quiz
from tests.support.people import Person
from tests.support.quiz_nights import League, take_seat, text_of


async def test_the_code_leads_to_the_current_night_and_between_nights_to_the_table(site, alice):
    league = await League.create(Person(site))

    async def arrive(path="/join"):
        target = (await alice.post(path, code=league.code, secret=league.code)).headers["Location"]
        return target, text_of((await alice.get(target)).text)

    async def is_between_nights():
        refusal = (await Quiz(site, league.code, "").join("Bot")).json()
        assert (refusal["code"], "is running" in refusal["message"]) == ("unknown_game", True)
        return "No quiz is running" in (await arrive())[1]

    assert await is_between_nights()
    assert "No quiz is running" in (await arrive("/buzzar/watch"))[1]
    first, host = await league.play((alice, "Ann", 5))
    assert await is_between_nights()
    waiting, text = await arrive()
    assert re.search("Your last quiz .* 1 Ann You 1 5 5", text)
    assert (await Person(site).get(waiting)).headers["Location"] == "/join"

    second, _host = await league.start()
    assert first.code == second.code == league.code
    assert "Join tonight’s quiz" in (await alice.get(waiting)).text
    for person, is_told in ((alice, True), (Person(site), False)):
        assert (await person.get(f"{waiting}/status")).json() == {"isRunning": is_told}
    assert (await arrive())[0] == second.url
    target, projector = await arrive("/buzzar/watch")
    assert (target, league.code in projector.replace(" ", "")) == (f"{second.url}projector", True)
    await take_seat(alice, second, "Annie")
    # One socket, one code, and each key finds its own night.
    for quiz, names in ((second, ["Annie"]), (first, ["Ann"])):
        host.credentials["adminKey"] = quiz.key
        assert [each["alias"] for each in (await host.look())["participants"]] == names
        assert [row["Player"] for row in await quiz.table("points")] == names


@pytest.fixture
def owner(db):
    return Browser()


@pytest.fixture
def league(owner):
    owner.post("/leagues/", {"name": "Friday league"})
    return models.League.objects.get()


def start(browser, league):
    form = {"name": "Night", "limit": 9, "visibility": "unlisted", "league": league.uid}
    return browser.post("/new/buzzar", form)


def finish(player, name, team=""):
    """The newest night, with one player in one team."""
    server = Server.objects.latest("pk")
    seat = Seat.objects.create(server=server, player=player, name=name)
    teams = State.read(server.state).quiz.teams
    team_id = next((key for key, each in teams.items() if each == team), 99)
    played = recording.Finish(1, {seat.pk: (5, team_id)}, teams | {team_id: team})
    recording.write_finish(server.pk, played)


def test_a_returning_player_is_offered_their_name_and_team(owner, league):
    ann, ben = Browser().named("Ann").player, Browser().named("Ben").player
    for player, name, team in (
        (ann, "Ann", "Ants"),
        (ann, "Quizzer", "Zebras"),
        (ben, "B", "Bees"),
    ):
        start(owner, league)
        finish(player, name, team)
    start(owner, league)
    server = Server.objects.latest("pk")
    assert State.read(server.state).quiz.teams == {1: "Ants", 2: "Bees", 3: "Zebras"}
    assert nights.last_time(server, ann) == ("Quizzer", 3)
    assert nights.last_time(server, owner.player) is None


def test_a_night_that_nobody_finished_stops_taking_players(owner, league):
    start(owner, league)
    assert nights.league_between_nights(league.code) is None
    server = Server.objects.get()
    Server.objects.update(expires_at=server.expires_at - nights.IDLE)
    assert nights.league_between_nights(league.code) == league


def test_a_new_season_keeps_a_running_night_and_a_deleted_night_gives_up_the_code(owner, league):
    start(owner, league)
    finish(None, "Ann")
    Server.objects.all().delete()
    start(owner, league)
    owner.post(f"{league.get_absolute_url()}settings", {"action": "new_season"})
    night = league.nights.get()
    assert nights.running_room(league) == night.server
    owner.post(night.get_absolute_url(), {"action": "delete"})
    assert Server.objects.get().code != league.code


def test_a_leagues_code_is_no_wrong_guess_and_is_not_told_past_the_limit(league, settings):
    settings.WRONG_GUESSES = 2
    for _ in range(4):
        assert Browser().post("/join", {"code": league.code}).status_code == 302
    guesser = Browser("203.0.113.9")
    codes = ["x", "y", "z", league.code]
    assert [guesser.post("/join", {"code": c}).status_code for c in codes] == [404, 404, 429, 429]


def test_no_room_draws_a_leagues_code_until_it_has_rested(league, monkeypatch, settings):
    monkeypatch.setattr(lifecycle, "CODE_LENGTH", 1)  # One draw, which gives the whole code.
    monkeypatch.setattr(lifecycle.secrets, "choice", lambda alphabet, code=league.code: code)
    room = Server(game=lifecycle.built_in_game("buzzar"), name="Other")
    for step in (lambda: None, league.delete):
        step()
        lifecycle.sweep()
        with pytest.raises(RefusalError, match="no_codes_left"):
            lifecycle.store_room(room)
    ReservedCode.objects.update(released_at=timezone.now() - timedelta(settings.CODE_REST_DAYS))
    lifecycle.sweep()
    assert lifecycle.store_room(room).code == league.code


def test_the_share_link_opens_only_the_table_and_can_be_replaced(owner, league):
    start(owner, league)
    finish(None, "Ann")
    url, link, other = league.get_absolute_url(), f"/leagues/shared/{league.share_key}", Browser()
    page = other.get(link).text
    assert "Ann" in page
    assert not re.search(rf"{league.code}|{league.uid}|/rooms/\d", page)
    assert re.findall(r'<form[^>]*?(?:action="([^"]*)"|>)', page) == ["/language"]
    night, entrant = league.nights.get(), league.entrants.get(is_team=False)
    for path in ("", "print", "settings", f"nights/{night.pk}", f"entries/{entrant.pk}"):
        assert (owner.get(url + path).status_code, other.get(url + path).status_code) == (200, 404)
    assert other.post(f"{url}settings", {"action": "delete"}).status_code == 404
    assert "valid choice" in start(other, league).text
    of_night = f"/leagues/rooms/{night.server_id}"
    assert (owner.get(of_night).status_code, other.get(of_night).status_code) == (200, 404)
    owner.post(f"{url}settings", {"action": "replace_link"})
    assert other.get(link).status_code == 404


def test_names_pass_the_word_list_and_moderators_may_remove_leagues(owner, league, monkeypatch):
    monkeypatch.setattr(policy, "_words", WordList(["rude"]))
    for path in ("/leagues/", f"{league.get_absolute_url()}settings"):
        assert 'class="error"' in owner.post(path, {"name": "Rude league"}).text
    assert models.League.objects.get().name == "Friday league"
    user, moderator = User.objects.create(username="mod", is_staff=True), Browser()
    user.groups.add(Group.objects.get(name=MODERATORS))
    moderator.force_login(user)
    pages = "/admin/leagues/league/"
    assert "Friday league" in moderator.get(pages, {"q": league.code}).text
    assert str(league.share_key) in moderator.get(f"{pages}{league.pk}/change/").text
    moderator.post(f"{pages}{league.pk}/delete/", {"post": "yes"})
    assert owner.get(league.get_absolute_url()).status_code == 404


def test_leagues_nights_and_results_are_bounded(owner, league, monkeypatch, settings):
    settings.LEAGUES_PER_PLAYER = settings.SITE_LEAGUES = 1
    for browser in (owner, Browser()):
        assert browser.post("/leagues/", {"name": "More"}).status_code == 409
    monkeypatch.setattr(limits, "MAX_NIGHTS", 1)
    assert [start(owner, league).status_code for _ in range(2)] == [302, 409]
    assert Server.objects.get().code == league.code
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    finish(None, "Ann", "Red")
    assert Season(league).table().players == []
    assert "League full" in owner.get(league.get_absolute_url()).text
