"""Cards, dice, atomic writes and real-time play, through the library and real sockets."""

import json

import pytest

from tests.support.relay import call, join, room_id

# Keeps all that a player's sockets receive, in `frames[name]`.
TAP = """void (globalThis.frames = {}, globalThis.tapped = (name) => site(name, {
  WebSocket: class extends WebSocket {
    constructor(...target) {
      super(...target);
      this.addEventListener("message", ({data}) => (frames[name] ??= []).push(data));
    }
  },
}))"""
KINDS = """[Uint8Array, Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array,
  Uint32Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView]"""


@pytest.mark.two_workers
async def test_a_planted_card_reaches_nobody_but_its_player(site, boss, node):
    await node(TAP)
    for name, entry in {
        "ann": "create()",
        "bob": "join(ann.code)",
        "cat": "join(ann.code)",
        "eye": "join(ann.code, {watch: true})",
    }.items():
        await node(f"void (globalThis.{name} = await listen(tapped('{name}').{entry}))")
    room = {"uid": await node("ann.id")}
    plain = await join(site, room)
    await node("ann.deck().create(range(6).map((n) => `PLANTED-${n}`))")
    await node("ann.deck().deal(3, [ann.players[1]])")
    await node("bob.setPrivateState({role: 'PLANTED-role'})")
    dice = await node("bob.roll({count: 9, sides: 1e6, secret: true})")
    hand = await node("bob.deck().hand")
    await node("bob.deck().discard(bob.deck().hand[0])")
    assert await node(f"refusal(cat.deck().play('{hand[1]}'))") == "not_your_card"
    await node("ann.leave()")
    await node("void (globalThis.late = await tapped('late').join(bob.code))")
    await node("cat.send('evidence'), cat.report({player: cat.players[0], reason: 'cheating'})")
    await plain.find(data="evidence")

    number = room_id(site, room)
    [(report, evidence)] = site.query(
        "select id, evidence from moderation_report where server_id = ?", number
    )
    pages = [f"/admin/rooms/server/{number}/change/", f"/admin/moderation/report/{report}/change/"]
    replies = [await boss.get(page) for page in pages]
    assert [reply.status_code for reply in replies] == [200, 200]
    seen = await node("frames")
    own = json.dumps(seen.pop("bob"))
    rest = [await call(site, f"room/data/{room['uid']}"), await call(site, "room")]
    others = json.dumps([seen, plain.texts, rest, str(evidence), [each.text for each in replies]])
    secret_roll = ",".join(map(str, dice))
    assert sorted(seen) == ["ann", "cat", "eye", "late"]
    assert ("PLANTED" in others, secret_roll in others) == (False, False)
    assert all(secret in own for secret in [*hand, "PLANTED-role", secret_roll])
    assert {n for n in range(6) if f"PLANTED-{n}" in own} == {int(card[-1]) for card in hand}

    await node("void eye.on('deck', (deck, move) => (globalThis.move = [deck.name, move]))")
    await node("bob.revealDice(), bob.deck().play(bob.deck().hand[0])")
    name, move = await node.until("globalThis.move")
    assert (name, move["action"], move["player"]["name"]) == ("main", "play", "bob")
    assert await node("eye.players[0].dice.values") == dice
    shown = "((deck) => [deck.table, deck.remaining, deck.discarded, deck.size, deck.hand])"
    table = [{"card": hand[1], "playerId": await node("bob.me.id")}]
    assert await node(f"{shown}(eye.deck())") == [table, 3, 1, 6, []]
    assert await node("[bob.deck().hand, eye.deck().handSize(bob.me)]") == [hand[2:], 1]
    await node("bob.deck().create([1])")
    assert await node(f"{shown}(bob.deck())") == [[], 1, 0, 1, []]


@pytest.mark.two_workers
async def test_no_add_is_lost_and_one_conditional_write_wins(pair):
    sums = await pair("Promise.all(range(20).map((n) => [ann, bob][n % 2].add('coins')))")
    assert sorted(sums) == list(range(1, 21))
    claim = "refusal(room.setState({owner: room.me.name}, {if: {owner: null}}))"
    early = await pair(f"globalThis.claims = [ann, bob].map((room) => {claim}), bob.state")
    answers = await pair("Promise.all(claims)")
    assert ("owner" in early, sorted(answers)) == (False, ["changed", "none"])
    winner = ["ann", "bob"][answers.index("none")]
    await pair.until(f"[ann, bob].every((room) => room.state.owner === '{winner}')")
    assert await pair("Promise.all([bob.me.add('x', 0.5), bob.me.add('x', -0.5)])") == [0.5, 0]
    for mistake, code in {
        "bob.add('owner')": "not_a_number",
        "bob.add('coins', 1e20)": "out_of_range",
        "bob.add('coins', Number.MAX_SAFE_INTEGER)": "out_of_range",
        "bob.host.add('x')": "not_host",
        "bob.setPrivateState({a: 1}, {if: {a: 0}})": "changed",
    }.items():
        assert await pair(f"refusal({mistake})") == code, mistake
    await pair("void (globalThis.strict = await site().create({hostOnly: true}))")
    assert await pair("refusal((await site().join(strict.code)).add('x'))") == "not_host"
    assert await pair("refusal(strict.setState({a: 1}, {if: {a: 2}}))") == "changed"


async def test_only_the_host_finishes_a_match_and_not_too_often(pair):
    scores = "{[ann.me.id]: 3, [bob.me.id]: -1, gone: 9}"
    assert await pair(f"refusal(bob.finish({scores}))") == "not_host"
    assert await pair("refusal(ann.finish({ann: 1}))") == "unknown_player"
    assert await pair("(async () => ann.finish({a: 0.5}))().catch((e) => e.name)") == "RangeError"
    answers = await pair(f"Promise.all(range(6).map(() => refusal(ann.finish({scores}))))")
    assert answers == ["none"] * 5 + ["finish_too_fast"]
    await pair.enter("cat", "join(ann.code)")
    expected = await pair("({[ann.me.id]: 3, [bob.me.id]: -1})")
    assert await pair.until("bob.all('finish')[4]") == [expected] == [await pair("cat.result")]


@pytest.mark.two_workers
async def test_bytes_arrive_in_order_as_the_kind_that_they_were_sent_as(pair):
    await pair(
        f"""void (globalThis.buffer = Uint8Array.from(range(32), (n) => 255 - n).buffer,
        globalThis.sent = [...{KINDS}.map((Kind) => new Kind(buffer, 8, 2)), "text", buffer,
          new Uint8Array(0), new Uint8Array(200_000).fill(7)])"""
    )
    await pair("sent.forEach((each) => ann.send(each)), bob.sendToHost(Buffer.from('hi'))")
    await pair.until("bob.all('message').length === sent.length && ann.all('message').length")
    await pair(
        """import("node:assert").then(({deepStrictEqual}) => {
          deepStrictEqual(bob.all('message').map(([data]) => data), sent);
          deepStrictEqual(ann.all('message'), [[new Uint8Array([104, 105]), "bob", "host"]]);
        })"""
    )
    assert await pair("refusal(ann.send(new Uint8Array(300_000)))") == "too_big"


@pytest.mark.two_workers
async def test_live_values_are_coalesced_and_outlast_their_host(pair):
    await pair("void (globalThis.got = [], bob.on('live', (value, by) => by && got.push(value.x)))")
    await pair("range(1000).forEach((x) => (ann.me.setLive({x}), ann.setLive({ball: x})))")
    assert await pair("[ann.me.smooth(), ann.smooth()]") == [{"x": 999}, {"ball": 999}]
    await pair.until("bob.host.smooth()?.x === 999 && bob.smooth()?.ball === 999")
    assert await pair("got.length") <= 2
    await pair("bob.setLive(1), bob.host.setLive(1), bob.me.setLive('x'.repeat(20_000))")
    assert await pair("bob.all('error').flat()") == ["not_host", "forbidden", "too_big"]
    await pair("ann.leave()")
    await pair.until("bob.isHost")
    await pair("bob.setLive({ball: bob.live.ball + 1})")
    await pair.enter("cat", "join(bob.code)")
    await pair.until("cat.live.ball === 1000")


async def test_the_interpolator_blends_numbers_and_never_guesses(node):
    await node(
        """void (globalThis.line = new Interpolator(), globalThis.empty = line.at(0),
        line.add(100, {p: [0, 10], ball: {x: 0, serve: "1"}, list: [1], gone: 1}),
        line.add(200, {p: [10, 0], ball: {x: 8, serve: "2"}, list: [3, 4], come: 1}))"""
    )
    first, between, last = await node("[0, 125, 900].map((time) => line.at(time))")
    assert between == {"p": [2.5, 7.5], "ball": {"x": 0, "serve": "1"}, "list": [1], "gone": 1}
    assert (await node("empty"), first["p"], last["p"]) == (None, [0, 10], [10, 0])
    assert await node("line.add(150, {p: [5, 5]}), line.at(900)") == {"p": [5, 5]}
