import asyncio
import json
import re
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import httpx
import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.signing import TimestampSigner
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver, resolve

from buzzar.packs.catalogue import starters
from gamesite.first_admin import SALT
from rooms.games import built_in_games
from rooms.models import Server, Submission
from rooms.views import submissions
from tests.support.accounts import PASSWORD
from tests.support.buzzar import Quiz
from tests.support.catalogue import ADD, game_files, zipped
from tests.support.cluster import SECRET_KEY
from tests.support.forms import last_form
from tests.support.nightwatch import level_document
from tests.support.pack_editing import picture
from tests.support.people import Person
from tests.support.waiting import until

TABLES = ["auth_user", "auth_group", "django_admin_log", "moderation_report", "moderation_sanction"]
TABLES += ["moderation_announcement", "rooms_player", "rooms_seat", "rooms_server"]
TABLES += ["packs_pack", "packs_media", "leagues_league", "leagues_night", "catalogue_release"]
# These answer a POST as they do a GET.
READ_ONLY = re.compile(
    r"metrics|language|text/.*|gamesite\\\..*|.*\.tgz\$"
    r"|admin/(|autocomplete/|jsi18n/|password_change/done/|r/.*|.*/counts"
    r"|.*/history/|.*/<path:object_id>/|\(.*)"
)


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        elif not getattr(each.callback, "csrf_exempt", False) and not READ_ONLY.fullmatch(route):
            yield route


def all_forms():
    """Every route that a page can post to, and every action of the admin."""
    forms = set(routes(get_resolver().url_patterns))
    request = RequestFactory().get("/")
    request.user = User(is_superuser=True, is_staff=True)
    for model, page in admin.site._registry.items():
        base = f"admin/{model._meta.app_label}/{model._meta.model_name}/"
        forms |= set(page.get_actions(request))
        offered = {
            base: page.list_editable,
            f"{base}add/": page.has_add_permission(request),
            f"{base}<path:object_id>/change/": page.has_change_permission(request),
            f"{base}<path:object_id>/delete/": page.has_delete_permission(request),
        }
        forms -= {route for route, is_offered in offered.items() if not is_offered}
    return forms


class Repeater(Person):
    """Sends each form twice at once, and once more later. It reads only the last reply."""

    def __init__(self, site, covered):
        super().__init__(site)
        self.covered = covered

    def counts(self):
        counts = ", ".join(f"(select count(*) from {table})" for table in TABLES)
        return self.site.query(f"select {counts}")[0]

    async def send(self, path, files=None, **fields):
        if "csrftoken" not in self.http.cookies:
            await self.get("/join")
        fields |= {"csrfmiddlewaretoken": self.http.cookies["csrftoken"], "form_id": uuid4().hex}
        before = self.counts()
        requests = [
            self.http.build_request("POST", path, data=fields, files=files) for _ in range(3)
        ]
        replies = await asyncio.gather(*map(self.http.send, requests[:2]))
        self.http.cookies.clear()
        self.http.cookies.update(cookies_of(requests[0]))
        replies.append(reply := await self.http.send(requests[2]))
        assert reply.status_code < 400, (path, reply.text)
        assert "<form" not in reply.text, (path, reply.text)
        assert outcome(replies[0]) == outcome(replies[1]) == outcome(reply), path
        assert max(new - old for old, new in zip(before, self.counts(), strict=True)) <= 1, path
        self.covered |= {resolve(urlsplit(path).path).route, str(fields.get("action"))}
        return reply

    async def fill(self, path, **fields):
        return await self.send(path, **last_form((await self.get(path)).text) | fields)

    async def open_room(self, kind, **fields):
        reply = await self.fill(f"/new/{kind}", **fields)
        pk = int(reply.headers["Location"].split("/")[2])
        return f"/rooms/{pk}/", self.site.query("select code from rooms_server where id = ?", pk)[
            0
        ][0]

    def newest(self, table):
        return self.site.query(f"select max(id) from {table}")[0][0]


def cookies_of(request):
    jar = httpx.Cookies()
    for pair in request.headers["Cookie"].split("; "):
        jar.set(*pair.split("=", 1), domain="127.0.0.1")
    return jar


def outcome(reply):
    cookies = sorted(reply.headers.get_list("Set-Cookie"))
    return reply.status_code, reply.headers.get("Location"), cookies, reply.content


async def account_forms(person):
    username, new = uuid4().hex, {"password1": PASSWORD, "password2": PASSWORD}
    await person.send("/me", name="Ann")
    await person.send("/sign-up", username=username, **new)
    assert f"Signed in as <strong><bdi>{username}" in (await person.get("/me")).text
    await person.send("/sign-out")
    await person.send("/sign-in", username=username, password=PASSWORD)
    changed = {f"new_{name}": value for name, value in new.items()}
    await person.send("/me/password", password=PASSWORD, **changed)
    await person.send("/me/recovery-code", password=PASSWORD)
    code = (await person.get("/me/recovery-code/new?download")).text.split()[-1]
    await person.send("/recover", username=username, code=code, **changed)
    assert "Recovery code: " in (await person.get("/me/recovery-code/new?download")).text
    await person.send("/me/recovery-code/new")
    await person.send("/me/delete", password=PASSWORD)
    assert "Your data is deleted" in (await person.get("/")).text


async def room_forms(new_person):
    owner, guest = new_person(), new_person()
    party, party_code = await owner.open_room("party", name="Ann")
    await guest.send("/join", code=party_code)
    await guest.send(f"{party}party/seat", name="Bob")
    for game in [each for each in built_in_games() if each.slug != "party"]:
        url, code = await owner.open_room(game.slug, visibility="unlisted")
        assert (await owner.get(url)).status_code == 200
    await guest.send("/join", code=code)
    await guest.send(f"{url}seat")
    await guest.send(f"{url}report", reason="spam")
    await owner.send(f"{url}remove", member="nobody")
    await owner.send(f"{url}lock", locked="true")
    await owner.send(f"{url}close")
    played = (await guest.send("/play/snake")).headers["Location"]
    assert (await guest.get(played)).status_code == 200
    await new_person().send("/nightwatch/sign-on")
    levels = (await guest.get("/nightwatch/api/levels")).json()
    await guest.send("/nightwatch/table", level=levels[0]["Key"])


async def quiz_forms(new_person):
    host, player = new_person(), new_person()
    url, code = await host.open_room("buzzar", visibility="password", password="sesame")
    for person, page in ((player, ""), (new_person(), "host"), (new_person(), "projector")):
        await person.send(url + page, password="sesame")
    key = (await host.send(f"{url}quiz/host-key")).json()
    seat = (await player.send(f"{url}quiz/seat", alias="Bea")).json()
    await host.send(f"{url}quiz/host-link", **key)
    await host.send(f"{url}results", secret=key["adminKey"])
    await host.send(f"{url}quiz/projector-link", **key)
    move = (await host.send(f"{url}quiz/move-code", userId=seat["userId"], **key)).json()
    await new_person().send("/buzzar/move", secret=move["code"])
    await new_person().send("/buzzar/host", secret=f"{code}.{key['adminKey']}")
    await new_person().send("/buzzar/watch", secret=code)
    url, _ = await host.open_room("buzzar", pack=next(iter(starters())), autopilot="on")
    await host.send(f"{url}quiz/autopilot", action="run")


async def league_forms(owner, boss):
    url = (await owner.send("/leagues/", name="League")).headers["Location"]
    room, code = await owner.open_room("buzzar", league=url.split("/")[2])
    await owner.send(f"{room}quiz/seat", alias="Ann")
    key = (await owner.send(f"{room}quiz/host-key")).json()["adminKey"]
    await (await Quiz(owner.site, code, key).host()).do("finish")
    entrant = owner.newest("leagues_entrant")
    await owner.send(f"{url}nights/{owner.newest('leagues_night')}", entry=entrant, points=3)
    await owner.send(f"{url}entries/{entrant}", action="remove")
    await owner.send(f"{url}settings", action="replace_link")
    await boss.fill(f"/admin/leagues/league/{boss.newest('leagues_league')}/delete/")


async def pack_forms(new_person, boss):
    owner = new_person()
    url = (await owner.send("/packs/new")).headers["Location"]
    await owner.send(f"{url}save", changes='[{"op": "edit_pack", "id": "a-1", "title": "Once"}]')
    await owner.send(f"/packs/media/for/{url.split('/')[2]}", files={"file": picture()})
    await owner.send(f"{url}share")
    link = re.search(r"/packs/shared/[\w-]+", (await owner.get(f"{url}share")).text)[0]
    await new_person().send(link)
    await owner.send(f"{url}duplicate")
    read = await owner.send("/packs/import/read", files={"file": ("a.tsv", b"Why?\tBecause")})
    for route in ("preview", "save"):
        draft = json.dumps(read.json()["draft"]).encode()
        await owner.send(f"/packs/import/{route}", files={"file": draft})
    exported = await owner.get(f"{url}export")
    await owner.send("/packs/import/archive", files={"file": exported.content})
    await owner.send(f"{url}delete")
    for slug in list(starters())[:1]:
        await owner.send(f"/packs/starters/{slug}")
    for model in ("pack", "media"):
        await boss.fill(f"/admin/packs/{model}/{boss.newest(f'packs_{model}')}/delete/")


async def catalogue_forms(boss):
    await boss.send(ADD, files={"file": zipped(game_files())})
    [(key,)] = boss.site.query("select key from catalogue_release")
    await boss.fill(f"/admin/catalogue/release/{key}/delete/")


@contextmanager
def without_administrator(site):
    site.query("update auth_user set is_superuser = false where username = 'boss'")
    try:
        yield
    finally:
        site.query("update auth_user set is_superuser = (username = 'boss')")


async def admin_forms(boss, player):
    username, new = uuid4().hex, {"password1": PASSWORD, "password2": PASSWORD}
    key = TimestampSigner(key=SECRET_KEY, salt=SALT).sign("admin")
    await boss.send("/setup", key=key, username=username, **new)
    await boss.send("/admin/logout/")
    await boss.send("/admin/login/", username=username, password=PASSWORD)
    changed = {f"new_{name}": value for name, value in new.items()}
    await boss.send("/admin/password_change/", old_password=PASSWORD, **changed)

    def page(table, action=""):
        return f"/admin/{table.replace('_', '/')}/{boss.newest(table)}/{action}"

    async def act(table, *actions, **fields):
        for action in actions:
            chosen = {"action": action, "_selected_action": boss.newest(table), **fields}
            await boss.send(f"/admin/{table.replace('_', '/')}/", **chosen)

    name = f"a{uuid4().hex[:8]}"
    url, _ = await player.open_room("relay", game=name)
    await player.send(f"{url}report", reason="spam")
    await boss.send(page("rooms_server", "watch"))
    subject = urlencode({"player": boss.site.query(OWNER, boss.newest("rooms_server"))[0][0]})
    await boss.fill(f"/admin/moderation/sanction/impose/ban?{subject}", reason="Rude")
    boss.site.query(ADD_SCORE, boss.newest("rooms_server"))
    await boss.fill(f"/admin/rooms/game/?q={name}", _save="Save", **{"form-0-featured": "on"})
    await boss.fill(page("rooms_game", "change/"), featured=[])
    await boss.fill("/admin/moderation/sitesettings/1/change/")
    await boss.fill("/admin/branding/identity/1/change/")
    await boss.fill("/admin/branding/legalpage/terms/change/")
    await boss.fill("/admin/branding/gamecard/", _save="Save")
    await boss.fill("/admin/branding/gamecard/1/change/")
    added = {
        "auth_user": {"username": name, "usable_password": "false"},
        "auth_group": {"name": name},
        "moderation_announcement": {"text": name, "server": boss.newest("rooms_server")},
        "moderation_blockedword": {"words": name},
        "nightwatch_uploadedlevel": {"source": json.dumps(level_document(Name=name))},
    }
    for table, fields in added.items():
        await boss.fill(f"/admin/{table.replace('_', '/')}/add/", **fields)
    await boss.fill(page("auth_user", "password/"), usable_password="true", **new)
    await act("moderation_sanction", "undo_sanctions")
    await act("moderation_report", "dismiss_reports")
    await act("rooms_score", "void_scores", "restore_scores")
    await act("rooms_server", "lock_rooms", "unlock_rooms", "unlist_rooms", "close_rooms")
    for table in [*added, "moderation_sanction", "moderation_report", "rooms_score"]:
        await boss.fill(page(table, "change/"))
        await boss.fill(page(table, "delete/"))
    for table in ("rooms_server", "rooms_player"):
        await boss.fill(page(table, "change/"), name="Renamed")
        await boss.fill(page(table, "delete/"))
    await boss.fill("/admin/auth/group/add/", name=name)
    await act("auth_group", "delete_selected", post="yes")


OWNER = "select owner_id from rooms_server where id = ?"
ADD_SCORE = """insert into rooms_score (game_id, player_id, points, created_at)
    select game_id, owner_id, 7, created_at from rooms_server where id = ?"""


async def test_every_form_acts_once_when_two_workers_get_it_and_both_answer_alike(shared_cluster):
    """A new form fails this until one of the functions above sends it."""
    site, covered = shared_cluster, set()
    new_person = partial(Repeater, site, covered)
    await account_forms(new_person())
    await room_forms(new_person)
    await quiz_forms(new_person)
    with without_administrator(site):
        await admin_forms(boss := new_person(), new_person())
        await pack_forms(new_person, boss)
        await catalogue_forms(boss)
        await league_forms(new_person(), boss)

    visitor = Person(site)
    for route in sorted(all_forms() - covered):
        reply = await visitor.post(
            "/" + re.sub("<.*?>", "1", re.sub("<uuid:.*?>", str(uuid4()), route))
        )
        assert reply.status_code == 405, f"Nothing here sends {route} twice."
    site.finish_test()


async def test_a_form_whose_first_connection_is_dropped_still_signs_the_browser_in(site, alice):
    await alice.get("/sign-up")
    username = uuid4().hex
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    send = partial(alice.post, "/sign-up", form_id=username, **form)
    newest = "select max(id) from rooms_submission"
    before, first = site.query(newest), asyncio.create_task(send())
    await until(lambda: site.query(newest) != before)
    first.cancel()
    assert (await send()).headers["Location"] == "/me/recovery-code/new"
    assert username in (await alice.get("/me")).text


NEW_ROOM = {"name": "Den", "visibility": "public"}


@pytest.mark.django_db
def test_without_its_script_a_form_is_told_apart_by_its_pages_token(client):
    pages = [last_form(client.get("/new/relay").text) | NEW_ROOM for _ in range(2)]
    rooms = [client.post("/new/relay", form)["Location"] for form in (*pages, *pages)]
    assert rooms[:2] == rooms[2:]
    assert Server.objects.count() == 2


@pytest.mark.django_db
def test_a_refused_form_can_be_sent_again(client, overload, monkeypatch):
    overload()
    assert client.post("/new/relay", NEW_ROOM | {"form_id": "a"}).status_code == 503
    monkeypatch.undo()
    assert client.post("/new/relay", NEW_ROOM | {"form_id": "a"}).status_code == 302


@pytest.mark.django_db
def test_a_form_that_was_cut_off_in_the_middle_is_not_done_again(client, monkeypatch):
    monkeypatch.setattr(submissions, "WAIT_SECONDS", 0)
    client.post("/new/relay", NEW_ROOM | {"form_id": "a"})
    Submission.objects.update(reply="")
    assert "may have worked" in client.post("/new/relay", NEW_ROOM | {"form_id": "a"}).text
    assert Server.objects.count() == 1


@pytest.mark.django_db
def test_a_reply_goes_to_no_other_site_and_is_stored_unreadably_and_within_a_bound(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_STORED", 3)
    for form_id in "abcde":
        cookie = (
            Client().post("/me", {"name": "Ann", "form_id": form_id}).cookies["gamesite_player"]
        )
    assert Submission.objects.count() == 3
    assert cookie.value not in Submission.objects.latest("pk").reply
    forged = Client(enforce_csrf_checks=True).post("/me", {"name": "Ann", "form_id": "e"})
    assert (forged.status_code, "gamesite_player" in forged.cookies) == (403, False)
