import pytest

from tests.support.library import Table


@pytest.fixture
async def table():
    table = Table()
    yield table
    assert not table.runner.stopping
    await table.commit_all()


@pytest.fixture
async def node(site, start_node):
    return await start_node(site)


@pytest.fixture
async def pair(node):
    """`ann`, who made the room and is its host, and `bob`."""
    await node.enter("ann", "create()")
    await node.enter("bob", "join(ann.code)")
    await node.until("ann.players.length === 2 && ann.isHost")
    return node
