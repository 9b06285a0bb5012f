"""Each reader has a language and a time zone. What others get does not depend on them."""

import asyncio
import socket
from datetime import UTC, datetime
from http.client import HTTPConnection

import pytest
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.utils import translation
from django.utils.translation import gettext

from gamesite.translations.extraction import extract_texts
from nightwatch import assets
from rooms.models import Server
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from rooms.views.languages import TIME_ZONE_COOKIE
from tests.support.accounts import Browser
from tests.support.buzzar import Caller, Quiz
from tests.support.people import Person

GERMAN = {"Accept-Language": "de"}


def german(text):
    with translation.override("de"):
        assert gettext(text) != text
        return gettext(text)


def speak(client, language, zone="UTC"):
    client.cookies.load({settings.LANGUAGE_COOKIE_NAME: language, TIME_ZONE_COOKIE: zone})
    return client


async def test_a_protocol_route_answers_the_same_in_every_language(site):
    reader = site.client(headers=GERMAN, cookies={settings.LANGUAGE_COOKIE_NAME: "de"})
    for method, path, body in (
        ("POST", "/api/game/join", {"alias": "Ann", "gameCode": "none"}),
        ("POST", "/api/game/export", {"gameCode": "none", "adminKey": "", "table": "points"}),
        ("GET", "/api/games/999999", None),
        ("GET", "/api/nothing", None),
    ):
        english, other = [
            await each.request(method, path, json=body) for each in (site.http, reader)
        ]
        assert english.is_client_error
        assert (other.status_code, other.content) == (english.status_code, english.content)
    quiz = await Quiz.create(site)
    body = {"gameCode": quiz.code, "adminKey": quiz.key, "table": "points"}
    assert '"Rank","Player"' in (await reader.post("/api/game/export", json=body)).text


def connection_after_a_german_page(site):
    """A proxy may open a socket on a connection that has carried somebody else's request."""
    connection = HTTPConnection("127.0.0.1", site.port)
    connection.request("GET", "/text/ja.js", headers=GERMAN)
    # So long that the server stops reading while it sends, and starts again as that request.
    assert len(connection.getresponse().read()) > 2**16
    return socket.socket(fileno=connection.sock.detach())


async def test_a_plain_client_gets_english_from_a_room_that_a_german_page_woke(site):
    owner = Person(site, headers=GERMAN)
    room = await owner.create("buzzar")
    key = (await owner.ask(f"{room.url}quiz/host-key")).json()["adminKey"]
    assert (await owner.ask(f"{room.url}quiz/seat", alias="Ann")).status_code == 200
    refused = await Person(site, headers=GERMAN).ask(f"{room.url}quiz/seat", alias="Ann")
    assert refused.json()["message"] == german(
        "Somebody here has that name already. Choose another."
    )

    used = await asyncio.to_thread(connection_after_a_german_page, site)
    plain = await site.socket("/ws/buzzar", sock=used, headers=GERMAN)
    host = Caller(plain, {"gameCode": room.code, "adminKey": key})
    for _attempt in ("through the queue", "by the fast path"):
        await host.send("undo")
        error = await plain.find(destination="buzzar.error")
        assert error["payload"]["message"] == "There is nothing to undo."

    used = await asyncio.to_thread(connection_after_a_german_page, site)
    plain = await site.socket("/ws/nightwatch", sock=used, headers=GERMAN)
    for _attempt in ("through the queue", "by the fast path"):
        await plain.send({"N_Acknowledgement": {"Connection": "Success"}})
        assert (await plain.next())["N_Error"][
            "Message"
        ] == "N_Acknowledgement is not expected now."


@pytest.mark.django_db
def test_a_name_that_the_site_chose_is_in_each_readers_language():
    speak(Browser(), "de").post("/play/snake")
    assert Server.objects.get().name == "Snake for everybody"
    assert "Snake for everybody" in Browser().get("/").text
    with translation.override("de"):
        name = german("%(game)s for everybody") % {"game": gettext("Snake")}
    assert name in speak(Browser(), "de").get("/").text

    Server.objects.update(owner=Browser().named("Ann").player)
    assert "Snake for everybody" in speak(Browser(), "de").get("/").text


@pytest.mark.django_db
def test_times_are_in_the_readers_zone_and_the_log_in_the_sites(admin_client):
    visitor, until = Browser().named("Ann"), datetime(2999, 1, 1, 20, tzinfo=UTC)
    ban = Sanction.objects.create(kind="ban", name="Ann", player=visitor.player, expires_at=until)
    speak(admin_client, "de", "Asia/Tokyo")
    assert "2. Januar 2999 05:00" in admin_client.get("/admin/moderation/sanction/").text
    form = {"reason": "Spam", "expires_at_0": "02.01.2999", "expires_at_1": "06:00"}
    assert (
        admin_client.post(f"/admin/moderation/sanction/{ban.pk}/change/", form).status_code == 302
    )
    entry = LogEntry.objects.get()
    assert entry.object_repr == "Ban: Ann"
    assert "Expires: 1 Jan 2999, 20:00 UTC → 1 Jan 2999, 21:00 UTC." in entry.change_message
    assert "(UTC)" in admin_client.get("/leaderboards/snake").text

    policy.reload()
    assert "2. Januar 2999 06:00 JST" in speak(visitor, "de", "Asia/Tokyo").get("/").text
    assert "1 Jan 2999, 21:00 UTC" in speak(visitor, "en", "../nowhere").get("/").text
    ban.delete()
    policy.reload()


def test_the_built_in_levels_texts_reach_the_translators():
    for level in assets.built_in_levels().values():
        assert level.name in extract_texts("django")
        assert level.description in extract_texts("django")
