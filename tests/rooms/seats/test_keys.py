import pytest
from websockets.exceptions import InvalidStatus

from tests.support.people import Person


@pytest.mark.two_workers
async def test_a_token_resumes_its_seat_and_nobody_is_told_of_a_departure(site, alice):
    room = await alice.create("relay", limit=2)
    neighbour = await site.socket(room.socket_path)
    page = await alice.enter(room)
    await neighbour.find(code="player_join")
    page.cut()

    assert (await (await site.socket(room.socket_path)).next())["code"] == "room_full"
    again = await alice.enter(room, page.token)
    assert again.member == page.member
    await again.send("back")
    heard = await neighbour.next()
    assert (heard["code"], heard["sender"]) == ("broadcast", page.member)


@pytest.mark.two_workers
async def test_a_new_socket_replaces_the_old_whose_close_does_not_evict_it(site, alice):
    room = await alice.create("relay")
    old = await alice.enter(room)
    new = await alice.enter(room, old.token)
    messages, code = await old.rest()
    assert (messages[-1]["code"], code) == ("replaced", 4005)
    neighbour = await site.socket(room.socket_path)
    assert (await neighbour.next())["data"]["players"] == [old.member]
    await neighbour.send("hello")
    assert (await new.find(code="broadcast"))["data"] == "hello"


async def test_a_dropped_seat_is_freed_after_its_wait(start_site):
    site = await start_site(seat_wait_seconds=1)
    owner = Person(site)
    room = await owner.create("relay")
    stayer, dropper = await owner.enter(room), await Person(site).enter(room)
    dropper.cut()
    await stayer.find(lambda message: not message["member"]["connected"], site="seated")
    assert (await stayer.find(site="left"))["id"] == dropper.member


@pytest.mark.two_workers
async def test_a_page_that_says_goodbye_frees_its_seat_at_once(alice, bob):
    room = await alice.create("relay")
    stayer, leaver = await alice.enter(room), await bob.enter(room)
    await stayer.find(code="player_join")
    await leaver.close()
    assert await stayer.next() == {"site": "left", "id": leaver.member}


@pytest.mark.two_workers
async def test_names_are_unique_in_a_room_and_follow_a_rename(alice, bob):
    await alice.rename("Sam")
    await bob.rename("ＳＡＭ\u200d")
    room = await alice.create("relay")
    page = await alice.enter(room)
    members = (await bob.enter(room)).welcome["members"]
    assert [(m["name"], m["owner"]) for m in members] == [("Sam", True), ("ＳＡＭ\u200d 2", False)]
    await bob.rename("Kim")
    await page.find(lambda message: message["member"]["name"] == "Kim", site="seated")


async def test_a_token_is_good_only_for_its_own_room(site, alice):
    first, second = await alice.create("relay"), await alice.create("relay")
    token = await alice.token(first)
    for path, offered in ((second.socket_path, token), (first.socket_path, f"{token}x")):
        assert await (await site.socket(path, token=offered)).close_code() == 4006


@pytest.mark.parametrize(
    ("kind", "visibility"), [("snake", "unlisted"), ("snake", "password"), ("relay", "password")]
)
async def test_a_private_room_opens_only_to_a_token(site, alice, kind, visibility):
    room = await alice.create(kind, visibility=visibility, password="secret")
    with pytest.raises(InvalidStatus, match="403"):
        await site.socket(room.socket_path)
    assert (await alice.enter(room)).member


@pytest.mark.parametrize(
    ("origin", "counts"),
    [("{url}", True), (None, False), ("null", False), ("http://127.0.0.1:1", False)],
)
async def test_a_cookie_counts_only_from_the_sites_own_origin(site, alice, bob, origin, counts):
    await bob.rename("Cookie monster")
    room = await alice.create("relay")
    page = await alice.enter(room)
    cookie = {"Cookie": f"gamesite_player={bob.http.cookies['gamesite_player']}"}
    await site.socket(
        room.socket_path, headers=cookie, origin=origin and origin.format(url=site.url)
    )
    assert ((await page.find(site="seated"))["member"]["name"] == "Cookie monster") is counts


async def test_a_pages_probe_is_answered_and_not_relayed(site, alice):
    room = await alice.create("relay")
    page = await alice.enter(room)
    neighbour = await site.socket(room.socket_path)
    await page.send_raw("ping")
    await page.find(site="pong")
    await page.send("first")
    assert (await neighbour.find(code="broadcast"))["data"] == "first"
