import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from rooms.avatars import AVATARS
from tests.support.people import Person


async def avatar_of(person):
    return re.search(r'value="(\w+)" aria-label="\w+" checked', (await person.get("/me")).text)[1]


def test_each_avatar_has_a_picture():
    sprite = Path(finders.find("rooms/avatars.svg")).read_text()
    assert re.findall(r'<symbol id="(\w+)"', sprite) == list(AVATARS)


@pytest.mark.two_workers
async def test_a_room_sees_a_players_avatar_and_then_the_one_they_choose(alice, bob):
    default = await avatar_of(bob)
    room = await alice.create("snake")
    watching, playing = await alice.enter(room), await bob.enter(room)
    assert playing.welcome["members"][1]["avatar"] == default

    chosen = next(avatar for avatar in AVATARS if avatar != default)
    assert (await bob.post("/me", name="Bob", avatar=chosen)).status_code == 302
    await watching.find(lambda message: message.get("member", {}).get("avatar") == chosen)

    assert (await bob.post("/me", name="Bob", avatar="dragon")).status_code == 200
    await bob.rename("Robert")
    assert await avatar_of(bob) == chosen


async def test_a_new_account_keeps_the_guests_avatar(site):
    guest = Person(site)
    default = await avatar_of(guest)
    passwords = dict.fromkeys(["password1", "password2"], "a long phrase 42")
    signed_up = await guest.post("/sign-up", username="avatar-keeper", **passwords)
    assert signed_up.status_code == 302
    assert await avatar_of(guest) == default
