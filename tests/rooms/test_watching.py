"""Games that are open to watchers."""

import pytest

from tests.support.people import Person


async def ask_to_watch(person, room):
    return await person.ask(f"{room.url}seat", watch=1)


@pytest.mark.two_workers
async def test_a_page_that_finds_the_room_full_watches_and_can_take_a_freed_seat(alice, bob):
    room = await alice.create("snake", limit=1)
    seated, watcher = await alice.enter(room), await bob.enter(room)
    assert watcher.member is None
    await seated.close()
    await watcher.find(site="left")
    assert (await bob.enter(room)).member


@pytest.mark.two_workers
async def test_a_watcher_takes_no_seat_and_a_new_one_is_kept_out_by_a_lock(site, alice, bob):
    room = await alice.create("snake")
    token = (await ask_to_watch(bob, room)).json()["token"]
    assert (await bob.enter(room, token)).welcome["members"] == []
    await alice.ask(f"{room.url}lock", locked="true")
    assert (await ask_to_watch(Person(site), room)).json()["code"] == "room_locked"
    assert (await bob.enter(room, token)).member is None


async def test_watching_a_private_room_takes_what_entering_it_does(alice, bob):
    secret = await alice.create("snake", visibility="password", password="x")
    unlisted = await alice.create("snake", visibility="unlisted")
    assert (await ask_to_watch(bob, secret)).json()["code"] == "password_needed"
    assert (await ask_to_watch(bob, unlisted)).status_code == 404
