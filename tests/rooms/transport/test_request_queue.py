import asyncio
import threading

import pytest
from django.contrib.auth.hashers import make_password

from bench.harness.stage import settle
from rooms import hashers
from rooms.exceptions import RefusalError
from rooms.transport import connections
from rooms.transport.request_queue import FairQueue, Slot, current_slot
from tests.support.waiting import until


async def test_addresses_take_turns_and_the_busiest_is_refused_first():
    queue, served = FairQueue(1, max_waiting=5), []

    async def request(address):
        await queue.acquire(address)
        served.append(address)

    tasks = [asyncio.create_task(request(address)) for address in "aaaaaabc"]
    await settle()
    assert [type(task.exception()) for task in tasks[4:6]] == [RefusalError] * 2
    tasks[1].cancel()
    for _ in range(5):
        queue.release()
        await settle()
    assert (served, queue.running) == (list("abcaa"), 0)


async def test_passwords_are_hashed_one_at_a_time_and_take_no_slot_meanwhile(settings, monkeypatch):
    settings.PASSWORD_HASHERS = ["rooms.hashers.QueuedHasher"]
    monkeypatch.setattr(hashers.QueuedHasher, "iterations", 1)
    encoded, forms = make_password("sesame"), FairQueue(3)
    hashed, may_finish = [], threading.Event()
    pbkdf2 = hashers.hashers.pbkdf2

    def slowly(password, *args, **kwargs):
        hashed.append(password)
        may_finish.wait()
        return pbkdf2(password, *args, **kwargs)

    async def request(password):
        current_slot.set(slot := Slot(forms, "a"))
        await slot.enter(forms)
        is_right = await asyncio.to_thread(hashers.check_room_password, password, encoded)
        slot.close()
        return is_right

    monkeypatch.setattr(hashers.hashers, "pbkdf2", slowly)
    answers = asyncio.gather(*map(request, ["sesame", "wrong", "sesame", "sesame"]))
    try:
        await until(lambda: hashed and forms.running == 0)
        assert len(hashed) == 1
    finally:
        may_finish.set()
    assert await answers == [True, False, True, True]
    assert (sorted(hashed), forms.running, hashers.queue.running) == (["sesame", "wrong"], 0, 0)


@pytest.mark.parametrize("limit", [connections.max_connections, connections.max_sockets])
def test_on_windows_connections_stay_below_what_select_takes(monkeypatch, limit):
    monkeypatch.setattr(connections.sys, "platform", "win32")
    assert 300 < limit() < 512 - 64
