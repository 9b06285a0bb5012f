import asyncio
from contextlib import suppress

from channels_redis.pubsub import RedisPubSubChannelLayer

from rooms.cluster.bus import close_connections


async def test_connections_close_although_the_receiving_task_swallows_a_cancellation():
    async def receive():
        with suppress(asyncio.CancelledError):
            started.set()
            await asyncio.Future()
        await asyncio.Future()

    layer, started = RedisPubSubChannelLayer(), asyncio.Event()
    [shard] = layer._shards
    receiving = shard._receive_task = asyncio.create_task(receive())
    await started.wait()

    done, _pending = await asyncio.wait([asyncio.create_task(close_connections(layer))], timeout=10)

    assert done
    assert receiving.cancelled()
    assert not shard._lock.locked()
