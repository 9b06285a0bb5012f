import asyncio
from contextlib import AsyncExitStack
from random import Random

import pytest

from bench.harness.proxy import Proxy
from tests.support.library import workers

# Each player numbers its messages, and changes the room's state and its own, 20 times a second.
PLAY = """
globalThis.sent = 0, globalThis.overlaps = 0,
globalThis.timer = setInterval(() => {
  sent += 1;
  for (const room of rooms) {
    room.send(sent);
    room.me.setState({ sent });
    room.add("total");
    room.me.setLive(sent);
    room.setState({ last: room.me.name, [room.me.name]: sent });
  }
}, 50),
// A cut reaches the old host and the server at once, but this process reads one socket at a time.
void setInterval(() => {
  const many = () => rooms.filter((room) => room.isHost).length > 1;
  if (many()) setTimeout(() => (overlaps += many()), 20);
}, 5)
"""


@pytest.mark.two_workers
async def test_through_cuts_and_stalls_nothing_is_lost_or_doubled_and_one_player_hosts(site, node):
    rng, names = Random(8), ["ann", "bob", "cat", "dan"]
    async with AsyncExitStack() as stack:
        proxies = []
        for number, name in enumerate(names):
            worker = workers(site)[number % len(workers(site))]
            proxy = Proxy(worker.port, delay=0.005, jitter=0.02, seed=number)
            proxies.append(await stack.enter_async_context(proxy))
            await node.enter(name, "quickJoin({limit: 4})", url=proxy.url)
        await node(f"void (globalThis.rooms = [{', '.join(names)}])")
        await node(PLAY)
        for _fault in range(40):
            host = await node("rooms.findIndex((room) => room.isHost)")
            fault = rng.choice([Proxy.cut, Proxy.stall, Proxy.resume, Proxy.resume])
            fault(proxies[rng.choice([host, rng.randrange(4)])])
            await asyncio.sleep(rng.uniform(0, 0.25))
        for proxy in proxies:
            proxy.resume()
        sent = await node("clearInterval(timer), sent")
        await node("Promise.all(rooms.map((room) => room.send(sent + 1)))")
        await node.until(f"rooms.every((room) => room.all('message').length >= {3 * (sent + 1)})")

        for name in names:
            heard = await node(f"{name}.all('message')")
            for other in set(names) - {name}:
                assert [n for n, by, _ in heard if by == other] == list(range(1, sent + 2))
        states = await node("rooms.map((room) => [room.state, room.players.map((p) => p.state)])")
        assert states == [states[0]] * 4
        assert states[0][1] == [{"sent": sent}] * 4
        assert states[0][0]["total"] == 4 * sent
        await node.until("rooms.every((room) => room.players.every((p) => p.live === sent))")
        await node.until("rooms.filter((room) => room.isHost).length === 1")
        assert await node("[overlaps, rooms.flatMap((room) => room.all('gap'))]") == [0, []]
        assert await node("new Set(dan.all('host').flat()).size") > 2


async def test_a_stalled_host_steps_down_before_the_next_takes_over(site, node):
    async with Proxy(site.port) as proxy:
        await node.enter("ann", "create({hostOnly: true})", url=proxy.url)
        await node.enter("bob", "join(ann.code)")
        await node.until("ann.isHost")
        await node("void bob.on('host', () => (globalThis.both ??= ann.isHost && bob.isHost))")
        proxy.stall()
        await node("void (globalThis.stale = refusal(ann.setState({by: 'ann'})))")
        await node.until("bob.isHost")
        assert await node("[both, ann.host]") == [False, None]
        await node("bob.setState({by: 'bob'})")
        proxy.resume()
        assert await node("stale") == "not_host"
        await node.until("ann.state.by === 'bob' && ann.host?.name === 'bob'")


async def test_dropping_is_told_apart_from_leaving_and_each_kind_of_gap_is_named(
    start_site, start_node
):
    site = await start_site(replay_events=20, seat_wait_seconds=5)
    node = await start_node(site)
    async with Proxy(site.port) as proxy:

        async def cut_off():
            proxy.stall()
            proxy.cut()
            await node.until("ann.status === 'reconnecting' && !bob.player(id).connected")

        await node.enter("ann", "create()", url=proxy.url)
        await node.enter("bob", "join(ann.code)")
        await node("globalThis.id = ann.me.id, ann.me.setState({hat: 'red'})")
        await node("ann.setPrivateState({a: 1}), ann.deck().create([7]), ann.deck().draw()")
        await cut_off()
        await node.until("bob.isHost && !ann.isHost")
        await node("Promise.all(range(30).map((n) => bob.send(n))), bob.setState({a: 1})")
        proxy.resume()
        assert await node.until("ann.all('gap')[0]") == ["overflow"]
        assert await node("[ann.state, ann.all('message')]") == [{"a": 1}, []]

        await cut_off()
        await node.until("bob.players.length === 1")
        proxy.resume()
        assert await node.until("ann.all('gap')[1]") == ["seat_expired"]
        await node.until("bob.player(id)?.state.hat === 'red'")
        await node("ann.add('flush')")
        assert await node("[ann.privateState, ann.deck().hand]") == [{"a": 1}, [7]]
        await node("ann.leave()")
    await node.until("bob.players.length === 1")
    kinds = ("join", "drop", "return", "leave")
    assert [each for each in await node("bob.heard") if each[0] in kinds][2:] == [
        ["drop", "ann"],
        ["return", "ann"],
        ["drop", "ann"],
        ["leave", "ann", "dropped"],
        ["join", "ann"],
        ["leave", "ann", "left"],
    ]


@pytest.mark.parametrize("start", ["start_site", "start_cluster"])
async def test_after_a_crash_seats_and_state_are_back_and_no_message_is_sent_again(
    start, start_site, start_cluster, start_node
):
    site = await (start_site() if start == "start_site" else start_cluster(lease_seconds=3))
    node, owner = await start_node(site), workers(site)[0]
    async with Proxy(workers(site)[-1].port) as proxy:
        await node("void (globalThis.first = await site().create({limit: 3}))")
        await node.enter("ann", "join(first.code)", url=proxy.url)
        await node.enter("bob", "join(first.code)", url=workers(site)[-1].url)
        await node("ann.setState({round: 3}), ann.me.setState({hat: 'red'})")
        ids = await node("bob.players.map((player) => player.id)")
        await node("first.deck().create(range(9)), first.setLive('ball'), first.deck().deal(2)")
        await node("bob.setPrivateState({a: 1}), bob.me.setLive(5), bob.roll({secret: true})")
        await node.until("bob.live && ann.live")
        secrets = await node("[bob.deck().hand, bob.privateState, bob.me.dice]")
        proxy.stall()
        calls = "ann.send(1), ann.add('sum'), ann.deck().draw(), ann.roll(), ann.setState({b: 1})"
        await node(f"void (globalThis.answers = [{calls}].map(refusal))")
        await owner.kill()
        proxy.cut()
        proxy.resume()
        if site is owner:
            await owner.start()
        assert await node("Promise.all(answers)") == ["unconfirmed", *["none"] * 4]
        await node.until("bob.state.b === 1 && bob.players[1].connected")
        assert await node("[ann.all('gap'), bob.all('gap')]") == [[["restart"]]] * 2
        assert await node("bob.players.map((player) => player.id)") == ids
        assert await node("[bob.state.round, bob.players[1].state]") == [3, {"hat": "red"}]
        assert await node("[bob.all('message'), bob.all('leave')]") == [[], []]
        assert await node("[bob.deck().hand, bob.privateState, bob.me.dice]") == secrets
        once = "[bob.state.sum, bob.deck().handSize(ann.me), bob.players[1].dice.number]"
        assert await node(once) == [1, 3, 1]
        await node.enter("eye", "join(first.code, {watch: true})", url=workers(site)[-1].url)
        await node.until("eye.live === 'ball' && eye.players[2].live === 5")
