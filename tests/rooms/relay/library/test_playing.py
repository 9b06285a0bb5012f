import pytest

from tests.support.library import connect, ticket
from tests.support.moderation import block_words, impose
from tests.support.relay import call, create_room, join, room_id


@pytest.mark.two_workers
async def test_messages_reach_all_one_player_or_the_host_from_their_true_sender(pair):
    await pair.enter("cat", "join(ann.inviteLink)")
    await pair("cat.sendToHost({sender: ann.me.id}), cat.players[1].send('psst'), cat.send(3)")
    await pair("ann.sendToHost('myself')")
    await pair.until("ann.all('message').length === 3 && bob.all('message').length === 2")
    assert await pair("ann.all('message')") == [
        [{"sender": await pair("ann.me.id")}, "cat", "host"],
        [3, "cat", "all"],
        ["myself", "ann", "host"],
    ]
    assert await pair("bob.all('message')") == [["psst", "cat", "me"], [3, "cat", "all"]]
    assert await pair("cat.all('message')") == []
    assert await pair("cat.all('join')") == [["ann"], ["bob"], ["cat"]]


@pytest.mark.two_workers
async def test_state_shows_at_once_reaches_late_joiners_and_is_undone_if_refused(pair):
    assert await pair("bob.setState({a: 1, b: {c: null}}), bob.state.a") == 1
    await pair("bob.setState({a: undefined, half: '😀'.slice(1), ['__proto__']: 5})")
    await pair("bob.me.setState({x: 1})")
    await pair("ann.players[1].setState({score: 7})")
    await pair.enter("cat", "join(ann.code)")
    assert await pair("cat.state") == {"b": {"c": None}, "half": "\ude00", "__proto__": 5}
    assert await pair("cat.players[1].state") == {"x": 1, "score": 7}

    nested = "JSON.parse('['.repeat(65) + ']'.repeat(65))"
    refusals = {
        "bob.me.setState({x: 'x'.repeat(70_000)})": "state_too_big",
        "bob.setState(Object.fromEntries(range(1001).map((n) => [n, n])))": "state_too_big",
        "bob.players[0].setState({x: 2})": "not_host",
        "bob.setState({a: 2}, {asHost: true})": "not_host",
        "bob.send('x'.repeat(300_000))": "too_big",
        f"bob.send({nested})": "too_deep",
        f"bob.send({nested}[0])": "none",
        "bob.chat(' ')": "invalid_chat",
    }
    assert {each: await pair(f"refusal({each})") for each in refusals} == refusals
    assert await pair("[bob.state, bob.me.state]") == await pair(
        "[cat.state, cat.players[1].state]"
    )
    assert len(await pair("bob.all('error')")) == 7


async def test_a_burst_past_the_sockets_rate_is_paced_and_arrives_whole(pair):
    await pair("Promise.all(range(1100).map((n) => ann.send(n)))")
    await pair.until("bob.all('message').length === 1100")
    assert await pair("bob.all('message').map(([n]) => n)") == list(range(1100))
    assert await pair("ann.all('status')") == [["connected"]]


@pytest.mark.two_workers
async def test_plain_clients_share_the_room_in_their_own_protocol_and_never_host(site, node):
    room = await create_room(site, game=await node("game"), version="1", data={"a": [1]})
    plain = await join(site, room)
    await node.enter("ann", f"join('{room['uid']}')")
    ann = await node("ann.me.id")
    assert await node("[ann.isHost, ann.players[0].plain, ann.state]") == [True, True, {"a": [1]}]
    await node("ann.setState({b: 2}), ann.send({x: 1}), ann.players[0].send(2), ann.chat('Hi')")
    await plain.send({"id": 1, "msg": "m"})
    assert (await node.until("ann.all('message')[0]"))[::2] == [{"id": 1, "msg": "m"}, "all"]
    await call(site, f"room/data/{room['uid']}", {"data": {"a": [2]}, "merge": True})
    await node.until("ann.state.a.length === 2")
    assert (await call(site, f"room/data/{room['uid']}"))["data"] == {"a": [1, 2], "b": 2}
    await node("ann.leave()")
    assert [await plain.next() for _ in range(6)] == [
        {"status": "success", "code": code, "sender": sender, "data": data}
        for code, sender, data in [
            ("player_join", ann, {}),
            ("broadcast", ann, {"x": 1}),
            ("broadcast", ann, 2),
            ("broadcast", ann, {"chat": "Hi"}),
            ("msg_sent", "server", {"msg": {"id": 1, "msg": "m"}, "cnt": 1}),
            ("player_leave", ann, {}),
        ]
    ]


async def test_a_malformed_frame_gets_an_error_and_the_socket_stays_open(site):
    socket = await connect(site, await ticket(site))
    for bad in ("{", "[]", '{"t":"send","n":0,"data":1}', '{"t":"set","n":1,"patch":[]}', b"x"):
        await socket.send_raw(bad)
        assert (await socket.find(t="error"))["code"] == "invalid_message"
    await socket.send_raw('{"t":"set","n":1,"patch":{"big":[\n12345678901234567890123]}}')
    await socket.find(t="ack", n=1)
    assert '"big":[12345678901234567890123]' in "".join(socket.texts)


@pytest.mark.two_workers
async def test_moderators_reach_library_players_whose_identity_lasts(site, boss, node):
    await node.enter("ann", "create()")
    await node("void (globalThis.troll = site('bob'))")
    await node("void (globalThis.bob = await listen(troll.join(ann.code)))")
    room, seat = room_id(site, {"uid": await node("ann.id")}), await node("bob.me.id")
    await block_words(boss, "zorblax")
    for each in ("site('Zorblax').create()", "site().create({name: 'a zorblax'})"):
        await node.until(f"await refusal({each}) === 'blocked_word'")
    await node.until("await refusal(bob.chat('ZORBLAX')) === 'blocked_word'")
    await node("bob.chat('rude'), Promise.all(range(120).map((n) => bob.send(n)))")
    await node("ann.report({player: ann.players[1], reason: 'abuse'})")
    sql = "select name, evidence from moderation_report where server_id = ?"
    [(name, evidence)] = site.query(sql, room)
    assert (name, "rude" in str(evidence)) == ("bob", True)

    await impose(boss, "mute", room=room, seat=await node("ann.me.id"))
    await node.until("bob.isHost && ann.all('notice')[0]?.[1] === 'muted'")
    for each in (
        *("chat('x')", "send(1)", "me.setState({a: 1})", "send(new Uint8Array(1))"),
        *("add('a')", "setPrivateState({a: 1})", "roll()", "deck().draw()"),
    ):
        assert await node(f"refusal(ann.{each})") == "muted"
    await node("ann.heard.length = 0, ann.me.setLive(1)")
    assert await node.until("ann.all('error')[0]") == ["muted"]

    await impose(boss, "rename", new_name="Polite", room=room, seat=seat)
    await node.until("ann.players[1].name === 'Polite'")
    await node.until("(await troll.create()).me.name === 'Polite'")
    await impose(boss, "ban", room=room, seat=seat)
    assert await node.until("bob.all('close')[0]") == ["banned"]
    await node.until("await refusal(troll.quickJoin({limit: 1})) === 'banned'")
    assert await node("refusal(site().join(ann.code))") == "banned"


@pytest.mark.two_workers
async def test_a_watcher_is_not_the_host_of_a_room_that_has_none(node):
    await node.enter("ann", "create()")
    await node.enter("eye", "join(ann.code, {watch: true})")
    await node("ann.leave()")
    await node.until("eye.players.length === 0")
    assert await node("[eye.isHost, eye.host]") == [False, None]


async def test_what_is_not_json_or_not_a_player_is_a_type_error(pair):
    for mistake in (
        "ann.send(() => 1)",
        "ann.send({toJSON() {}})",
        "ann.setState({score: () => 1})",
        "ann.setState({toJSON: () => 1})",
        "ann.remove(bob.me.id)",
        "ann.report({player: bob.me.id, reason: 'spam'})",
    ):
        thrown = f"(async () => {mistake})().catch((error) => error.name)"
        assert await pair(thrown) == "TypeError", mistake
    assert await pair("refusal(ann.send(1))") == "none"


async def test_a_missing_game_or_version_is_not_taken_for_a_word(node):
    assert await node("refusal(site('ann', {game: undefined}).list())") == "bad_request"
    await node.enter("ann", "create()", version=None)
    assert await node("refusal(site('bob', {version: undefined}).join(ann.code))") == "none"


async def test_a_full_storage_keeps_nobody_out(node):
    full = "{getItem: () => null, setItem() { throw 'The quota is used up.'; }}"
    assert await node(f"(await site('ann', {{storage: {full}}}).create()).me.name") == "ann"
