"""The library load's checks, on made-up reads."""

import pytest

from bench.harness.library_clients import PositionClient
from bench.loads.library import verify


@pytest.mark.parametrize(
    ("serials", "may_skip", "lost", "out_of_order", "longest_ms"),
    [
        ([0, 1, 2], False, 0, 0, 1000),
        ([0, 2], False, 1, 0, 2000),
        ([0, 2], True, 0, 0, 2000),
        ([0, 1], True, 1, 0, 1000),
        ([0, 2, 1], True, 0, 1, 2000),
        ([0, 1, 1, 2], False, 0, 1, 1000),
    ],
)
def test_loss_and_order_are_checked(serials, may_skip, lost, out_of_order, longest_ms):
    client = PositionClient("")
    client.may_skip = may_skip
    for serial in serials:
        tag = b'"%08x~move"' % serial
        client.reads += [tag[:6], tag[6:]]
        client.arrivals.extend([serial + 1] * 2)
    stats = verify([client], rooms=1, sent_at=[0, 1, 2], first=0)
    assert (stats["lost"], stats["out of order"]) == (lost, out_of_order)
    assert stats["delay max, ms"] == longest_ms
