import pytest

from tests.support.library import API, connect, ticket
from tests.support.relay import call, room_id


@pytest.mark.two_workers
async def test_forty_quick_joins_at_once_fill_ten_rooms_of_four_which_are_used_again(site, node):
    crowd = "Promise.all(range(40).map((n) => site(`P${n}`).quickJoin({limit: 4, state: {a: 1}})))"
    seen = []
    for _match in range(2):
        await node(f"void (globalThis.rooms = await {crowd})")
        await node.until("rooms.every((room) => room.players.length === 4)")
        assert await node("rooms.map((room) => room.state)") == [{"a": 1}] * 40
        seen += await node("rooms.map((room) => room.id)")
        await node("Promise.all(rooms.map((room) => room.setState({b: 2})))")
        await node("Promise.all(rooms.map((room) => room.leave()))")
    made = (
        "select count(*) from rooms_server s join rooms_game g on game_id = g.id where g.name = ?"
    )
    assert (len(set(seen)), site.query(made, await node("game"))) == (10, [(10,)])


@pytest.mark.two_workers
async def test_quick_join_fills_public_rooms_and_passes_over_all_others(node):
    await node.enter("hidden", "create({private: true})")
    await node.enter("guarded", "create({password: 'x'})")
    await node.enter("small", "create({limit: 2})")
    await node.enter("newer", "create()", version="2")
    await node.enter("begun", "create()")
    await node("begun.lock()")
    await node.enter("open", "create({name: ' Come  in '})")
    await node.enter("late", "quickJoin()")
    assert await node("late.name") == "Come in"
    listed = await node("site().list()")
    assert sorted((each["name"], each["players"], each["open"]) for each in listed) == [
        ("Come in", 2, True),
        ("begun’s room", 1, False),
        ("small’s room", 1, True),
    ]


@pytest.mark.two_workers
async def test_every_refusal_at_the_door_has_a_name(node):
    await node.enter("ann", "create({limit: 2, password: 'sésame'})")
    refusals = {
        "site().join('ZZZZZZ')": "not_found",
        "site('', {version: '2'}).join(ann.code)": "wrong_version",
        "site('', {game: 'Other'}).join(ann.code)": "wrong_game",
        "site(null).join(ann.id, {password: null})": "password_needed",
        "site().join(ann.code, {password: 'Sésame'})": "wrong_password",
        "site('x'.repeat(33)).create()": "invalid_name",
        "site().create({limit: 0})": "bad_request",
        "site().create({state: [1]})": "invalid_data",
        "site('', {game: ' '}).quickJoin()": "bad_request",
        "site().join(ann.inviteLink, {password: ' se\\u0301same'})": "none",
        "site().join(` ${ann.code.toLowerCase()}`, {password: 'sésame'})": "room_full",
        "ann.lock().then(() => site().join(ann.id, {password: 'sésame'}))": "room_locked",
    }
    assert {each: await node(f"refusal({each})") for each in refusals} == refusals


@pytest.mark.two_workers
async def test_only_its_creator_can_change_a_room_that_the_library_made(site, pair):
    uid = await pair("ann.id")
    assert (await call(site, f"room/data/{uid}", {"data": {"a": 1}}))["code"] == "forbidden"
    assert (await call(site, f"room/close/{uid}", {"close": True}))["code"] == "forbidden"
    assert await pair("refusal(bob.end())") == "not_owner"
    assert await pair("refusal(bob.remove(bob.host))") == "not_owner"
    await pair.enter("first", "quickJoin({limit: 3})")
    assert await pair("refusal(first.end())") == "not_owner"

    await pair("ann.remove(ann.players[1])")
    assert await pair.until("bob.all('close')[0]") == ["removed"]
    assert await pair.until("ann.all('leave')[0]") == ["bob", "removed"]
    await pair("ann.end()")
    assert await pair.until("ann.all('close')[0]") == ["room_ended"]


@pytest.mark.two_workers
async def test_a_watcher_is_counted_takes_no_seat_and_sees_nothing_private(site, pair):
    await pair.enter("eye", "join(ann.code, {watch: true})")
    await pair.until("ann.watchers === 1")
    await pair("Promise.all([bob.sendToHost('secret'), bob.send('public')])")
    assert await pair.until("eye.all('message')[0]") == ["public", "bob", "all"]
    assert await pair("[eye.players.length, await refusal(eye.send(1))]") == [2, "watching"]

    body = {"game": await pair("game"), "version": "1", "name": "By REST"}
    plain = (await call(site, "room", body))["data"]
    assert await pair(f"refusal(site().join('{plain['uid']}', {{watch: true}}))") == "forbidden"


async def test_guesses_rooms_and_guests_count_in_their_limits(start_site, start_node):
    site = await start_site(wrong_guesses=2, rooms_per_hour=2, guests_per_hour=3)
    node = await start_node(site)
    await node(
        "void (globalThis.me = site('Me'), globalThis.ann = await me.create({password: 'x'}))"
    )
    steps = [
        ("site().join('ZZZZZZ')", "not_found"),
        ("site().join(ann.id, {password: 'y'})", "wrong_password"),
        ("site().join('ZZZZZX')", "rate_limited"),
        ("me.quickJoin()", "none"),
        ("site().quickJoin({limit: 2})", "rate_limited"),
        ("site().quickJoin()", "none"),
        ("site().quickJoin()", "none"),
        ("site().quickJoin()", "rate_limited"),
        ("me.quickJoin()", "none"),
    ]
    assert [(step, await node(f"refusal({step})")) for step, _ in steps] == steps


async def test_another_origin_gets_cors_and_an_identity_and_its_cookies_do_not_count(site, alice):
    await alice.rename("Cookie holder")
    foreign = {"Origin": "http://localhost:1"}
    for path in ("/gamesite.js", "/gamesite.d.ts"):
        response = await site.http.get(path, headers=foreign)
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert " class Gamesite" in response.text
    response = await alice.http.post(f"{API}/rooms", json={"game": "G"}, headers=foreign)
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert "Set-Cookie" not in response.headers
    socket = await connect(site, response.json())
    assert socket.connection.subprotocol == "gamesite.relay.v1"
    assert socket.welcome["snapshot"]["players"][0]["name"] != "Cookie holder"


async def test_a_token_opens_only_its_own_room(site):
    mine, theirs = await ticket(site), await ticket(site)
    offers = ["gamesite.relay.v1", f"seat.{mine['token']}"]
    socket = await site.socket(f"/relay/v1/{theirs['id']}", subprotocols=offers)
    [closing], code = await socket.rest()
    assert (closing["t"], closing["code"], code) == ("closing", "unknown_seat", 4006)
    response = await site.http.post(
        f"{API}/rooms/{theirs['id']}/end", json={"token": mine["token"]}
    )
    assert response.status_code == 404


async def test_the_same_call_twice_at_once_takes_one_seat(node):
    await node.enter("ann", "create()")
    for way, seats in (("create()", 1), ("quickJoin({limit: 2})", 1), ("join(ann.code)", 2)):
        await node("void (globalThis.me = site('me'))")
        await node(f"void (globalThis.two = await Promise.all([0, 1].map(() => listen(me.{way}))))")
        assert await node("[two[0] === two[1], two[1].players.length]") == [True, seats]
        # The second caller's listeners are in time for the first events too.
        await node.until(f"two[1].all('join').length === {2 * seats}")
    differing = "await Promise.all([2, 3].map((limit) => me.create({limit})))"
    assert await node(f"new Set(({differing}).map((room) => room.id)).size") == 2


async def test_a_first_caller_that_leaves_at_once_does_not_take_the_second_along(node):
    """As an effect does in React's strict mode."""
    await node("void (globalThis.me = site('me'))")
    first = "me.quickJoin({limit: 2}).then((room) => room.leave())"
    await node(f"void ({first}, globalThis.kept = await me.quickJoin({{limit: 2}}))")
    assert await node("[await refusal(kept.send(1)), kept.players.length]") == ["none", 1]


@pytest.mark.two_workers
async def test_quick_join_finds_a_matching_public_room_from_the_lobby(node, alice):
    room = await alice.create("relay", game=await node("game"), version="1", limit=2)
    calls = ["{limit: 2, hostOnly: true}", "{limit: 3}", *["{limit: 2}"] * 3]
    codes = [await node(f"(await site().quickJoin({each})).code") for each in calls]
    assert [code == room.code for code in codes] == [False, False, True, True, False]


async def test_a_room_is_found_by_any_of_its_addresses_unless_that_gives_it_away(site, node):
    await node.enter("ann", "create()")
    await node.enter("hidden", "create({private: true})")
    uid, code = await node("[ann.id, ann.code]")
    page = f"{site.url}/rooms/{room_id(site, {'uid': uid})}/"
    for address in (page, f" {page}?watch#main", f"{site.url}/join#{code}", f"ws://x/relay/{uid}"):
        assert await node(f"(await site().join('{address}', {{watch: true}})).id") == uid
    hidden = f"{site.url}/rooms/{room_id(site, {'uid': await node('hidden.id')})}/"
    for address in (hidden, page.replace("127.0.0.1", "elsewhere.example"), f"{site.url}/me"):
        assert await node(f"refusal(site().join('{address}'))") == "not_found"
