from uuid import uuid4

import pytest

from tests.support.accounts import PASSWORD
from tests.support.people import Person
from tests.support.snake import eat_something
from tests.support.waiting import until


async def sign_up(person):
    username = uuid4().hex
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    assert (await person.post("/sign-up", **form)).status_code == 302
    return username


@pytest.mark.two_workers
async def test_a_guest_who_signs_in_mid_game_keeps_the_seat_and_scores_for_the_account(site, alice):
    laptop = await Person(site).rename(name := uuid4().hex)
    username = await sign_up(laptop)
    room = await alice.create("snake")
    first = await alice.enter(room)
    await alice.post("/sign-in", username=username, password=PASSWORD)
    await first.find(lambda message: message["member"]["name"] == name, site="seated")

    page = await alice.enter(room, first.token)
    assert page.member == first.member
    await eat_something(page)
    await page.close()

    async def is_ranked():
        return f"<bdi>{name}</bdi> <span" in (await laptop.get("/leaderboards/snake")).text

    await until(is_ranked)


async def test_a_socket_without_a_token_knows_an_account_by_its_cookies(site, alice, bob):
    await sign_up(await alice.rename("Account Ada"))
    room = await bob.create("snake")
    page = await bob.enter(room)
    cookies = "; ".join(f"{name}={value}" for name, value in alice.http.cookies.items())
    await site.socket(room.socket_path, headers={"Cookie": cookies}, origin=site.url)
    assert (await page.find(site="seated"))["member"]["name"] == "Account Ada"


@pytest.mark.two_workers
async def test_deleting_ones_data_closes_ones_seats_and_rooms(site, alice, bob):
    hers, his = await alice.create("relay"), await bob.create("snake")
    visiting, hosting, guest = await alice.enter(his), await bob.enter(his), await bob.enter(hers)
    await alice.post("/me/delete")
    assert await visiting.close_code() == 4004
    assert await guest.close_code() == 4001
    await hosting.find(site="left", id=visiting.member)
    assert await (await site.socket(his.socket_path, token=visiting.token)).close_code() == 4006


@pytest.mark.parametrize("path", ["/sign-out", "/me/password"])
@pytest.mark.two_workers
async def test_signing_out_or_a_new_password_ends_the_accounts_seat_tokens(site, alice, bob, path):
    username = await sign_up(alice)
    await bob.post("/sign-in", username=username, password=PASSWORD)
    room = await Person(site).create("snake", visibility="unlisted")
    await alice.post("/join", code=room.code)
    page = await alice.enter(room)
    token = (await alice.ask(f"{room.url}seat", watch="true")).json()["token"]
    watcher = await alice.enter(room, token)

    new = dict.fromkeys(["new_password1", "new_password2"], "another long one")
    assert (await alice.post(path, password=PASSWORD, **new)).status_code == 302
    for socket in (page, watcher):
        assert await socket.close_code() == 4000
        assert await (await site.socket(room.socket_path, token=socket.token)).close_code() == 4006
    still_signed_in = bob if path == "/sign-out" else alice
    assert (await still_signed_in.enter(room)).member


@pytest.mark.two_workers
async def test_a_watcher_who_signs_in_and_deletes_their_data_is_sent_out(site, alice, bob):
    username = await sign_up(Person(site))
    room = await bob.create("snake")
    token = (await alice.ask(f"{room.url}seat", watch="true")).json()["token"]
    watcher = await alice.enter(room, token)
    await alice.post("/sign-in", username=username, password=PASSWORD)
    await alice.post("/me/delete", password=PASSWORD)
    assert await watcher.close_code() == 4004


@pytest.mark.two_workers
async def test_a_password_that_staff_reset_ends_the_accounts_seat_tokens(site, alice):
    username = await sign_up(alice)
    room = await Person(site).create("snake")
    page = await alice.enter(room)

    boss = await Person(site).sign_in_as_admin()
    ((user_id,),) = site.query(f"select id from auth_user where username = '{username}'")
    new = dict.fromkeys(["password1", "password2"], "another long one")
    assert (await boss.post(f"/admin/auth/user/{user_id}/password/", **new)).status_code == 302
    assert await page.close_code() == 4000
    assert await (await site.socket(room.socket_path, token=page.token)).close_code() == 4006
