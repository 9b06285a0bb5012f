"""Connections that end with a reset, and failures that Daphne would hide."""

import signal
import socket
import struct
import subprocess
import sys
from unittest.mock import Mock

import pytest
from twisted.internet.task import Clock

from rooms.transport.daphne_patch import CHECK_SECONDS, CHECK_STEPS, spread_checks
from tests.support.relay import create_room, join

# Importing Daphne's server installs a reactor, so these run in a process of their own.
BROKEN_CHECK = """
from unittest.mock import Mock
from rooms.transport.daphne_patch import DaphneTransport
socket = DaphneTransport()
socket.transport, socket._check_timeouts = Mock(), lambda: 1 / 0
socket.check_timeouts()
socket.transport.abortConnection.assert_called_once()
"""
BROKEN_TIMER = """
import asyncio
from daphne.server import Server
from twisted.internet import reactor
from rooms.transport.daphne_patch import patch_daphne
patch_daphne(lambda: asyncio.ensure_future(asyncio.sleep(0)))
reactor.callLater(0, lambda: 1 / 0)
reactor.callLater(0, reactor.stop)
Server(None, ["tcp:port=0:interface=127.0.0.1"]).run()
"""
STOP_WITHOUT_APPLICATION = """
import asyncio
import django
django.setup()
from unittest.mock import Mock
from daphne.server import Server
from rooms.transport.daphne_patch import patch_daphne
from twisted.internet import reactor
patch_daphne(lambda: asyncio.ensure_future(asyncio.sleep(0)))
server = Server(None, ["tcp:port=0:interface=127.0.0.1"])
server.ready_callable = lambda: server.protocol_connected(Mock())
reactor.callLater(0, reactor.stop)
server.run()
"""


async def test_a_reset_right_behind_a_message_frees_the_seat(start_site):
    site = await start_site()
    room = await create_room(site)
    stayer, leaver = await join(site, room), await join(site, room)
    raw = leaver.connection.transport.get_extra_info("socket")
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    # The server must find the message and the reset at the same moment.
    site.process.send_signal(signal.SIGSTOP)
    try:
        await leaver.send_raw("1")
        leaver.cut()
        await leaver.connection.wait_closed()
    finally:
        site.process.send_signal(signal.SIGCONT)

    assert (await stayer.find(code="player_leave"))["sender"] == leaver.uid


@pytest.mark.parametrize("program", [BROKEN_CHECK, BROKEN_TIMER], ids=["check", "timer"])
def test_a_failure_inside_daphne_is_logged_and_ends_nothing_else(program):
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60
    )
    assert run.returncode == 0, run.stderr
    assert "ZeroDivisionError" in run.stderr


def test_a_stop_is_clean_while_a_connection_has_no_application():
    command = [sys.executable, "-c", STOP_WITHOUT_APPLICATION]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr
    assert "Traceback" not in run.stderr


def test_checks_are_spread_over_a_round_and_reach_each_connection_once():
    connections = [Mock() for _ in range(4 * CHECK_STEPS)]
    server, reactor = Mock(connections=dict.fromkeys(connections)), Clock()
    spread_checks(reactor, server)
    del server.connections[gone := connections.pop()]
    reactor.advance(0)
    assert sum(each.check_timeouts.call_count for each in connections) == 4
    for rounds in (1, 2):
        reactor.advance(rounds * CHECK_SECONDS - 0.001 - reactor.seconds())
        assert {each.check_timeouts.call_count for each in connections} == {rounds}
        reactor.advance(0.001)
    gone.check_timeouts.assert_not_called()
