"""The whole application in this process, through Channels' own test client."""

import asyncio
import gc
import weakref

import pytest
from channels.db import database_sync_to_async
from channels.routing import URLRouter
from channels.testing import WebsocketCommunicator
from django.db import IntegrityError

from gamesite.urls import websocket_urlpatterns
from rooms.exceptions import RefusalError
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Server
from rooms.relay.room import RelayRoom
from rooms.runtime import runner, writer
from rooms.runtime.calls import ask_async, share_in_use
from rooms.runtime.room import Room
from rooms.runtime.worker import worker
from rooms.transport.sockets import open_sockets
from simplecity.options import Options as CityOptions
from snake.options import Options
from tests.support.waiting import until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
async def rooms_sleep_soon(monkeypatch, transactional_db):
    monkeypatch.setattr(runner, "IDLE_SECONDS", 0.2)
    yield
    await until(lambda: not worker.rooms)
    await worker.writer.finish()


@database_sync_to_async
def new_room(kind, **fields):
    return open_room(Server(game=built_in_game(kind), name="A room", **fields), "127.0.0.1")


async def connect(path):
    client = WebsocketCommunicator(URLRouter(websocket_urlpatterns), path)
    assert (await client.connect(10))[0]
    client.first = await client.receive_json_from(10)
    return client


async def test_other_asgi_servers_get_plain_messages():
    path = f"/relay/{(await new_room('relay')).uid}"
    sender, reader = await connect(path), await connect(path)
    for size in (1, 200, 70_000):
        await sender.send_json_to("x" * size)
        assert (await reader.receive_json_from(10))["data"] == "x" * size
    await sender.disconnect()
    assert (await reader.receive_json_from(10))["code"] == "player_leave"
    await reader.disconnect()


async def test_an_overloaded_worker_tells_each_kind_of_client_why_it_is_refused(overload):
    snake = await new_room("snake", options=Options(20, 20, walls=True).stored())
    paths = f"/relay/{(await new_room('relay')).uid}", f"/ws/games/{snake.pk}", "/ws/simplecity"
    overload()
    for path in paths:
        client = WebsocketCommunicator(URLRouter(websocket_urlpatterns), path)
        assert (await client.connect(10))[0]
        assert "Try again in a minute" in await client.receive_from(10)
        assert (await client.receive_output(10))["code"] == 4011
        await client.disconnect()
    assert share_in_use() == 1
    with pytest.raises(RefusalError, match="Try again in a minute"):
        await new_room("relay")


async def test_a_room_that_fails_reloads_from_its_record_and_touches_no_other(monkeypatch):
    broken, healthy = await new_room("relay", state='{"saved":1}'), await new_room("relay")
    victim, neighbour = (
        await connect(f"/relay/{broken.uid}"),
        await connect(f"/relay/{healthy.uid}"),
    )

    def fail(room) -> None:
        room.hub.replace_state(b'{"half":"done"}')
        raise ZeroDivisionError

    monkeypatch.setattr(RelayRoom, "fail", fail, raising=False)
    with pytest.raises(RefusalError):
        await ask_async(broken, fail)
    assert (await victim.receive_json_from(10))["code"] == "come_back"
    assert (await victim.receive_output(10))["code"] == 4000
    assert bytes((await ask_async(broken, RelayRoom.view)).data) == b'{"saved":1}'
    await neighbour.send_json_to({"id": 1, "msg": 1})
    assert (await neighbour.receive_json_from(10))["code"] == "msg_sent"
    await asyncio.gather(victim.disconnect(), neighbour.disconnect())


async def test_abandoned_rooms_leave_no_task_and_no_object_behind():
    def live_rooms():
        gc.collect()
        return sum(issubclass(type(each), Room) for each in gc.get_objects())

    tasks_before, rooms_before = asyncio.all_tasks(), live_rooms()
    for _ in range(3):
        snake = await new_room("snake", options=Options(20, 20, walls=True).stored())
        for path in (f"/ws/games/{snake.pk}", f"/relay/{(await new_room('relay')).uid}"):
            await (await connect(path)).disconnect()

    await until(lambda: asyncio.all_tasks() <= tasks_before)
    await until(lambda: not worker.rooms and live_rooms() <= rooms_before)
    assert len(open_sockets) == 0
    assert await database_sync_to_async(Server.objects.exclude(lease="").count)() == 0


@pytest.mark.parametrize(
    ("kind", "part", "options"),
    [
        ("relay", "hub", {}),
        ("buzzar", "controller", {}),
        ("snake", "board", Options(20, 20, walls=True).stored()),
        ("simplecity", "session", CityOptions(16, 1).stored()),
    ],
)
async def test_a_stopped_room_is_emptied_without_a_garbage_collection(kind, part, options):
    server = await new_room(kind, options=options)
    gc.disable()
    try:
        await worker.call(server.pk, None)
        reference = weakref.ref(getattr(worker.rooms._runners[server.pk].room, part))
        await until(lambda: reference() is None)
    finally:
        gc.enable()


async def test_one_bad_write_does_not_undo_the_others_in_its_commit():
    writes = [
        worker.writer.run(lambda: Player.objects.create(name="before")),
        worker.writer.run(lambda: Player.objects.create(name=None)),
        worker.writer.run(lambda: Player.objects.create(name="after")),
    ]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(outcomes[1], IntegrityError)
    names = Player.objects.order_by("pk").values_list("name", flat=True)
    assert await database_sync_to_async(list)(names) == ["before", "after"]


async def test_the_writer_outlives_a_failure_of_its_own_and_of_a_callback(monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(writer, "commit", lambda jobs: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await worker.writer.run(lambda: None)
    worker.writer.submit(lambda: None, lambda result, error: 1 / 0)
    assert await worker.writer.run(lambda: "written") == "written"
    assert "What follows a commit failed" in caplog.text
