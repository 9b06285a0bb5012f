from dataclasses import dataclass

import pytest

from tests.support.relay import create_room, join


@dataclass
class Split:
    """A relay room with a client on its owner and one on the other worker."""

    room: dict
    owner: object
    other: object
    near: object
    far: object

    @property
    def path(self):
        return f"/relay/{self.room['uid']}"

    @property
    def data_route(self):
        return f"room/data/{self.room['uid']}"


@pytest.fixture
def split():
    async def make(cluster):
        owner, other = cluster.workers
        room = await create_room(owner)
        near = await join(owner, room)
        far = await join(other, room)
        await near.find(code="player_join")
        return Split(room, owner, other, near, far)

    return make
