import asyncio
import json
from uuid import UUID

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.relay import call, create_room, join, room_id


@pytest.mark.two_workers
async def test_a_joiner_gets_the_room_in_both_forms_and_the_others_are_told(site):
    room = await create_room(site, limit=2, description="Come in", data={"deck": 1})
    first = await join(site, room, origin="https://game.example")
    second = await join(site, room)
    assert second.connected == {
        "uid": second.uid,
        "players": [first.uid],
        "room": room | {"open": False, "clients": [{"uid": first.uid}, {"uid": second.uid}]},
        "server": {
            **{key: room[key] for key in ("game", "version", "name", "limit")},
            "id": room_id(site, room),
            "description": "Come in",
            "open": False,
            "players": [first.uid, second.uid],
        },
    }
    news = {"status": "success", "sender": second.uid, "data": {}}
    assert await first.next() == news | {"code": "player_join"}
    await second.close()
    assert await first.next() == news | {"code": "player_leave"}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1.10,"a":2}',
        "[]",
        "null",
        "0",
        '"é🐍"',
        "1e999",
        "9" * 5000,
        r'"\ud83d"',
        "[" * 64 + "]" * 64,
    ],
    ids=lambda text: text[:12],
)
async def test_any_json_value_is_passed_on_unchanged(site, text):
    room = await create_room(site)
    sender, reader = await join(site, room), await join(site, room)
    await sender.send_raw(text)
    head = f'{{"status":"success","code":"broadcast","sender":"{sender.uid}","data":'
    assert await reader.text() == f"{head}{text}}}"


async def test_only_a_frame_with_id_and_msg_gets_a_receipt_however_often_its_id_repeats(site):
    room = await create_room(site)
    await join(site, room), await join(site, room)
    sender = await join(site, room)
    move = {"id": 0, "msg": None}
    for message in ({"id": 1}, {"msg": 1}, ["id", "msg"], move, move):
        await sender.send(message)
    receipt = {"status": "success", "code": "msg_sent", "sender": "server"}
    for _ in range(2):
        assert await sender.next() == receipt | {"data": {"msg": move, "cnt": 2}}


@pytest.mark.two_workers
async def test_of_twenty_joins_at_once_for_one_seat_one_gets_it(site):
    room = await create_room(site, limit=3)
    seated = [await join(site, room), await join(site, room)]
    racers = await asyncio.gather(*(site.socket(f"/relay/{room['uid']}") for _ in range(20)))
    answers = [await racer.next() for racer in racers]

    assert sorted(answer["code"] for answer in answers) == ["connected"] + ["room_full"] * 19
    winner = next(answer["data"]["uid"] for answer in answers if answer["code"] == "connected")
    roster = [{"uid": uid} for uid in (seated[0].uid, seated[1].uid, winner)]
    for racer, answer in zip(racers, answers, strict=True):
        assert answer["data"]["room"]["clients"] == roster
        if answer["code"] == "room_full":
            assert answer["status"] == "error"
            assert await racer.rest() == ([], 1000)
    await seated[1].send("that is all")
    heard = [await seated[0].next() for _ in range(3)]
    assert [message["sender"] for message in heard] == [seated[1].uid, winner, seated[1].uid]
    assert (await call(site, f"room/data/{room['uid']}", {"data": {}}))["data"]["clients"] == roster


@pytest.mark.two_workers
async def test_a_departure_reopens_a_full_room(site):
    room = await create_room(site, limit=2)
    stayer, leaver = await join(site, room), await join(site, room)
    leaver.cut()
    await stayer.find(code="player_leave")
    assert (await join(site, room)).connected["players"] == [stayer.uid]


@pytest.mark.two_workers
async def test_a_burst_of_a_thousand_reaches_every_peer_in_order(site):
    room = await create_room(site)
    peers = [await join(site, room) for _ in range(5)]
    sender = await join(site, room)
    for number in range(1000):
        await sender.send({"n": number})
    for peer in peers:
        heard = [(await peer.find(code="broadcast"))["data"]["n"] for _ in range(1000)]
        assert heard == list(range(1000))


@pytest.mark.parametrize("uid", [str(UUID(int=1)), "nonsense", "%00", "a/b", ""])
async def test_an_unknown_uid_is_refused_at_the_handshake(site, uid):
    with pytest.raises(InvalidStatus, match="403"):
        await site.socket(f"/relay/{uid}")


@pytest.mark.parametrize(
    "bad",
    ["hello", "", "{", "NaN", "[1,]", '{"id":1}x', b"\x00\x01", "[" * 65 + "]" * 65, "[" * 200_000],
    ids=lambda bad: repr(bad[:10]),
)
async def test_what_is_not_json_gets_an_error_and_disturbs_nobody(site, bad):
    room = await create_room(site)
    reader, sender = await join(site, room), await join(site, room)
    await sender.send_raw(bad)
    refusal = await sender.next()
    assert (refusal["status"], refusal["code"]) == ("error", "invalid_message")
    assert refusal["data"]["message"]
    await sender.send("still here")
    assert [(await reader.next())["data"] for _ in range(2)] == [{}, "still here"]


@pytest.mark.two_workers
async def test_a_message_of_the_largest_size_passes(site):
    room = await create_room(site)
    sender, reader = await join(site, room), await join(site, room)
    text = "x" * (256 * 1024 - 2)
    await sender.send_raw(json.dumps(text))
    assert (await reader.next())["data"] == text
