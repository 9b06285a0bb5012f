from datetime import timedelta
from functools import partial
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group, User
from django.utils import timezone

from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Seat, Server
from rooms.moderation.models import Report, Sanction
from rooms.moderation.purging import purge
from tests.support.buzzar import Quiz
from tests.support.moderation import ADMIN, impose

MARKUP = "<img src=x>"


@pytest.mark.two_workers
async def test_the_server_attaches_evidence_even_of_somebody_who_has_left(site, boss, alice, bob):
    await bob.rename(f"{MARKUP} {uuid4().hex[:8]}")
    room = await alice.create("snake", name=MARKUP, description=MARKUP)
    victim, offender = await alice.enter(room), await bob.enter(room)
    await offender.send({"type": "broadcast", "payload": f"you\0 {MARKUP}"})
    await offender.close()
    await victim.find(site="left")

    others = (await alice.get(f"{room.url}report")).json()
    assert [each["seat"] for each in others] == [offender.member]
    for _ in range(2):
        await alice.ask(f"{room.url}report", seat=offender.member, reason="abuse", note=MARKUP)
    [(report,)] = site.query("select id from moderation_report where server_id = ?", room.id)
    assert "you &lt;img src=x&gt;" in (await boss.get(f"{ADMIN}/report/{report}/change/")).text

    sanction = await impose(boss, "mute", reason=MARKUP, report=report)
    assert site.query("select status from moderation_report where id = ?", report) == [("acted",)]
    for path in (
        "/admin/",
        f"{ADMIN}/report/",
        f"{ADMIN}/report/{report}/change/",
        f"{ADMIN}/sanction/",
        f"{ADMIN}/sanction/{sanction}/change/",
        f"{ADMIN}/sanction/impose/ban?report={report}",
        f"/admin/rooms/server/{room.id}/change/",
        "/admin/admin/logentry/",
    ):
        page = (await boss.get(path)).text
        assert ("&lt;img src=x&gt;" in page, MARKUP in page) == (True, False), path
        assert room.code not in page
        assert victim.token not in page


async def test_only_those_who_can_see_a_room_can_report_it(alice, bob):
    room = await alice.create("snake", visibility="password", password="secret")
    assert (await bob.ask(f"{room.url}report", reason="name")).status_code == 403
    assert (await alice.ask(f"{room.url}report", reason="nonsense")).status_code == 400
    assert (await alice.ask(f"{room.url}report", reason="spam", seat="x")).status_code == 404
    assert (await alice.ask(f"{room.url}report", reason="name")).status_code == 204


@pytest.mark.two_workers
async def test_a_moderator_watches_a_full_locked_private_room_without_a_seat(boss, alice, bob):
    room = await alice.create("relay", limit=1, visibility="password", password="secret")
    page = await alice.enter(room)
    await alice.ask(f"{room.url}lock", locked="true")
    sent_on = await boss.post(f"/admin/rooms/server/{room.id}/watch")
    assert sent_on.headers["Location"] == f"{room.url}?watch"
    watcher = await boss.enter(room, (await boss.ask(f"{room.url}seat", watch=1)).json()["token"])
    assert (watcher.member, len(watcher.welcome["members"])) == (None, 1)
    await page.send({"id": 1, "msg": "seen"})
    assert (await watcher.find(code="broadcast"))["data"]["msg"] == "seen"
    assert (await page.find(code="msg_sent"))["data"]["cnt"] == 0

    public = await alice.create("relay")
    token = (await bob.ask(f"{public.url}seat", watch=1)).json()["token"]
    assert (await bob.enter(public, token)).member


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/admin/", 200),
        ("/admin/rooms/server/", 200),
        (f"{ADMIN}/report/", 200),
        (f"{ADMIN}/blockedword/add/", 200),
        (f"{ADMIN}/sitesettings/1/change/", 200),
        ("/admin/admin/logentry/", 200),
        ("/admin/auth/user/", 403),
        ("/admin/auth/group/", 403),
    ],
)
def test_the_moderators_group_can_moderate_and_nothing_else(client, path, status):
    moderator = User.objects.create(username="mod", is_staff=True)
    moderator.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(moderator)
    assert client.get(path).status_code == status
    assert not any(right.startswith("rooms.delete") for right in moderator.get_all_permissions())


@pytest.mark.django_db
@pytest.mark.parametrize(("days", "kept"), [(29, True), (31, False)])
def test_chat_and_addresses_are_purged_but_an_address_ban_keeps_its_own(days, kept):
    then, address = timezone.now() - timedelta(days=days), "203.0.113.5"
    room = open_room(Server(game=built_in_game("relay"), name="Room"), address)
    Seat.objects.create(
        server=room, player=Player.objects.create(), address=address, joined_at=then
    )
    Report.objects.create(created_at=then, address=address)
    for kind in ("ban", "address"):
        Sanction.objects.create(kind=kind, created_at=then, address=address)
    purge()
    assert Report.objects.exists() is kept
    assert bool(Seat.objects.get().address) is kept
    assert bool(Sanction.objects.get(kind="ban").address) is kept
    assert Sanction.objects.get(kind="address").address == address


async def test_a_quizs_host_can_be_reported_for_a_question_and_muted(site, boss, alice):
    quiz = await Quiz.create(site)
    host, url = await quiz.host(), f"/rooms/{quiz.id}/report"
    ask = partial(host.attempt, "nextRound", questionType="Question")
    assert await ask(question="A rude question") is None
    await alice.post("/join", code=quiz.code)
    [listed] = (await alice.get(url)).json()
    assert listed["name"] == "Host"
    await alice.ask(url, seat=listed["seat"], reason="abuse")
    [(report,)] = site.query("select max(id) from moderation_report")
    assert "A rude question" in (await boss.get(f"{ADMIN}/report/{report}/change/")).text
    await impose(boss, "mute", report=report)
    assert await ask(question="Another one") == "muted"
