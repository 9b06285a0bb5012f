from time import monotonic

import msgspec
import pytest

from rooms.cluster.bus import VERSION, Bus
from rooms.cluster.channel import Packet, PeerChannel
from rooms.cluster.events import PolicyChanged
from rooms.cluster.leases import LeaseManager
from rooms.runtime import peer_protocol


class Recorder(PeerChannel):
    to_owner = True
    decoder = msgspec.msgpack.Decoder(list[int])

    def __init__(self):
        super().__init__("here", LeaseManager("here", lambda: None), "there", "session")
        self.heard = []

    def on_item(self, item):
        self.heard.append(item)

    def on_close(self):
        self.heard.append("closed")


def packet(number, sent_at=0.0):
    items = msgspec.Raw(msgspec.msgpack.encode([number]))
    return Packet("there", "session", False, number, sent_at, items)


async def test_a_repeat_is_ignored_and_a_gap_closes_the_channel():
    channel = Recorder()
    for number in (1, 2, 2, 1, 3, 5, 4):
        channel.receive(packet(number))
    assert channel.heard == [1, 2, 3, "closed"]


async def test_a_messages_age_does_not_depend_on_the_other_machines_clock():
    channel, ahead = Recorder(), 5000
    channel.receive(packet(1, sent_at=monotonic() + ahead))
    channel.receive(packet(2, sent_at=monotonic() + ahead - 100))
    assert channel.age_of(monotonic() + ahead - 100) == pytest.approx(100, abs=5)


def test_nothing_is_decoded_without_the_secret_key(settings):
    data = packet(1).encode()
    assert Packet.decode(data) == packet(1)
    settings.SECRET_KEY = "another site's"
    with pytest.raises(ValueError, match="signature"):
        Packet.decode(data)


def test_an_item_names_no_class_and_may_gain_fields():
    assert msgspec.to_builtins(peer_protocol.RoundTrip(3, 0.5, 1)) == ["round_trip", 3, 0.5, 1]
    later = msgspec.msgpack.encode(["round_trip", 3, 0.5, 1, "a new field"])
    assert msgspec.msgpack.decode(later, type=peer_protocol.ToOwner).lowest == 0.5


def test_a_worker_of_another_protocol_version_is_ignored_and_named(caplog):
    bus, heard = Bus(), []
    bus.listen(PolicyChanged, heard.append)
    for version in (VERSION + 1, VERSION):
        bus._dispatch({"type": "event", "version": version, "data": b'{"type":"policy"}'})
    assert heard == [PolicyChanged()]
    assert f"protocol version {VERSION + 1}" in caplog.text
