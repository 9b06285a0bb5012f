"""What the admin writes, logs and says."""

import re
from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from django.utils import timezone

from rooms.admin.base import BaseAdmin
from rooms.lifecycle import built_in_game, end_rooms, open_room
from rooms.models import Game, Player, Server
from rooms.moderation.models import Announcement, Report, Sanction
from rooms.moderation.policy import policy
from tests.support.accounts import PASSWORD, Browser
from tests.support.forms import last_form

IMPOSE = "/admin/moderation/sanction/impose"


@pytest.fixture(autouse=True)
def fresh_policy(db):
    yield
    policy.__init__()


@pytest.fixture
def room():
    return open_room(Server(game=built_in_game("relay"), name="Den"), "127.0.0.1")


@pytest.fixture
def open_form(admin_client):
    """Loads a page, and returns the function that saves it."""

    def load(path):
        shown = last_form(admin_client.get(path).text)
        return lambda **typed: admin_client.post(path, shown | typed, follow=True).text

    return load


def act(client, path, action, row, **fields):
    chosen = {"action": action, "_selected_action": row.pk}
    return client.post(f"/admin/{path}/", chosen | fields, follow=True).text


def logged():
    return LogEntry.objects.latest("pk").get_change_message()


def test_every_model_admin_has_the_sites_ways_of_saving_logging_and_searching():
    assert [each for each in admin.site._registry.values() if not isinstance(each, BaseAdmin)] == []


def test_saving_a_rooms_name_does_not_undo_its_creators_lock(open_form, room):
    save = open_form(f"/admin/rooms/server/{room.pk}/change/")
    Server.objects.update(locked=True, limit=5)
    save(name="Lair")
    assert Server.objects.values_list("name", "locked", "limit").get() == ("Lair", True, 5)
    assert logged() == "Name: “Den” → “Lair”."


def test_a_form_that_comes_back_with_an_error_still_knows_what_it_first_showed(admin_client, room):
    path = f"/admin/rooms/server/{room.pk}/change/"
    shown = last_form(admin_client.get(path).text)
    Server.objects.update(locked=True)
    again = last_form(admin_client.post(path, shown | {"name": "Lair", "limit": "x"}).text)
    admin_client.post(path, again | {"limit": 3})
    assert Server.objects.values_list("name", "locked", "limit").get() == ("Lair", True, 3)


def test_saving_a_user_does_not_give_back_rights_that_were_taken_meanwhile(open_form):
    user = User.objects.create_user("mod", password=PASSWORD, is_staff=True)
    user.groups.add(Group.objects.get())
    save = open_form(f"/admin/auth/user/{user.pk}/change/")
    user.groups.clear()
    User.objects.filter(pk=user.pk).update(is_staff=False, last_login=(now := timezone.now()))
    save(first_name="Mo")
    user.refresh_from_db()
    assert (user.first_name, user.is_staff, user.last_login) == ("Mo", False, now)
    assert (user.groups.count(), logged()) == (0, "First name: none → “Mo”.")


def test_a_list_that_is_edited_in_place_writes_and_logs_only_what_changed(open_form):
    save = open_form("/admin/rooms/game/?q=snake")
    Game.objects.update(featured=True)
    save(_save="Save", **{"form-0-enabled": []})
    assert Game.objects.values_list("featured", "enabled").get(kind="snake") == (True, False)
    assert logged() == "Switched on: on → off."


def test_the_log_tells_on_from_off_and_holds_no_password(open_form):
    for value, change in (([], "on → off"), ("on", "off → on")):
        open_form("/admin/moderation/sitesettings/1/change/")(allow_new_rooms=value)
        assert logged() == f"Allow new rooms: {change}."
    open_form("/admin/auth/user/add/")(username="mod", password1=PASSWORD, password2=PASSWORD)
    assert logged().startswith("Username: “mod”.")
    assert PASSWORD not in logged()
    user = User.objects.get(username="mod")
    open_form(f"/admin/auth/user/{user.pk}/change/")(groups=Group.objects.get().pk)
    assert logged() == "Groups: none → Moderators."


def test_a_sanctions_entry_has_its_length_new_name_room_and_reason(admin_client, room):
    report = Report.objects.create(
        server=room, seat="1", name="Rude", player=Player.objects.create(name="Rude")
    )
    fields = {"reason": "Insults", "hours": 168, "new_name": "Yak"}
    admin_client.post(f"{IMPOSE}/rename?report={report.pk}", fields)
    entry = (
        rf"New name: “Yak”\. For a week, until .+\. Room: “Den” \(#{room.pk}\)\. Reason: Insults"
    )
    assert re.fullmatch(entry, logged())
    assert logged() in admin_client.get("/admin/admin/logentry/").text


@pytest.mark.parametrize("by_themselves", [True, False], ids=["deletes their data", "is deleted"])
def test_a_former_moderators_log_entries_stay(admin_client, room, by_themselves):
    moderator = Browser()
    moderator.sign_up("mod")
    user = User.objects.get(username="mod")
    User.objects.filter(pk=user.pk).update(is_staff=True)
    user.groups.add(Group.objects.get())
    act(moderator, "rooms/server", "lock_rooms", room, reason="Raid")
    User.objects.filter(pk=user.pk).update(is_staff=False)
    if by_themselves:
        moderator.post("/me/delete", {"password": PASSWORD})
    else:
        assert "Log entry:" not in admin_client.get(f"/admin/auth/user/{user.pk}/delete/").text
        admin_client.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(pk=user.pk).exists()
    log = admin_client.get("/admin/admin/logentry/?q=raid").text
    assert f"mod (deleted #{user.pk})" in log
    assert admin_client.get("/admin/auth/user/").context["cl"].result_count == 1


def test_whatever_has_no_effect_says_so_and_is_not_logged(admin_client, open_form, room):
    player = Player.objects.create(name="Away")
    gone = Report.objects.create(server=room, seat="1", name="A plain client", status="acted")
    expired = Sanction.objects.create(kind="mute", player=player, expires_at=timezone.now())
    fields = {"reason": "Rude", "hours": 1}
    pages = [
        admin_client.post(f"{IMPOSE}/kick?player={player.pk}", fields).text,
        admin_client.post(f"{IMPOSE}/mute?report={gone.pk}", fields).text,
        act(admin_client, "rooms/server", "unlock_rooms", room),
        act(admin_client, "moderation/report", "dismiss_reports", gone),
        act(admin_client, "moderation/sanction", "undo_sanctions", expired),
        open_form(f"/admin/rooms/server/{room.pk}/change/")(),
    ]
    assert ["Nothing was changed" in page for page in pages] == [True] * len(pages)
    assert "in no room" in pages[0]
    assert (Sanction.objects.count(), LogEntry.objects.count()) == (1, 0)


def test_an_announcement_that_nobody_would_see_is_refused(open_form, room):
    end_rooms(Server.objects.all())
    save = open_form("/admin/moderation/announcement/add/")
    yesterday = (timezone.now() - timedelta(days=1)).date()
    assert "time has passed" in save(text="Hello", expires_at_0=yesterday)
    assert "room has ended" in save(text="Hello", server=room.pk)
    assert not Announcement.objects.exists()


def test_a_moderator_is_told_of_another_ban_before_adding_one_and_after_undoing_one(admin_client):
    path = f"{IMPOSE}/ban?player={Player.objects.create(name='Rude').pk}"
    for _ in range(2):
        admin_client.post(path, {"reason": "Insults", "hours": 1})
        assert "One is in force already" in admin_client.get(path).text
    page = act(admin_client, "moderation/sanction", "undo_sanctions", Sanction.objects.first())
    assert "still in force. Ban: Rude" in page


def test_a_report_on_a_room_closes_with_the_room_and_one_on_a_player_waits(admin_client, room):
    other = open_room(Server(game=room.game, name="Other"), "127.0.0.1")
    for server, seat in ((room, ""), (room, "1"), (other, "")):
        Report.objects.create(server=server, seat=seat)
    page = act(admin_client, "rooms/server", "close_rooms", room)
    assert "A report about one of the players is still open" in page
    end_rooms(Server.objects.all())
    assert [each.status for each in Report.objects.order_by("pk")] == ["acted", "open", "ended"]
