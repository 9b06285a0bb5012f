import pytest

from tests.support.library import Node, workers


@pytest.fixture
async def start_node(tmp_path):
    nodes = []

    async def start(site, library=None):
        """With the site's own library, saved as the docs say, unless another is given."""
        if library is None:
            library = tmp_path / "gamesite.mjs"
            library.write_bytes((await site.http.get("/gamesite.js")).content)
        nodes.append(await Node().start(library, *(worker.url for worker in workers(site))))
        return nodes[-1]

    yield start
    for node in nodes:
        await node.stop()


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
