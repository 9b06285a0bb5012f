"""Two workers that look like one `Site`. Sockets and requests take turns between them."""

import asyncio
from itertools import cycle

from tests.support.site import Site

SECRET_KEY = "a key for tests only: 0123456789 abcdefghijklmnopqrstuvwxyz"


def shared_settings(database_url, redis):
    return {"DATABASE_URL": database_url, "REDIS_URL": redis.url, "SECRET_KEY": SECRET_KEY}


class Cluster:
    def __init__(self, data, **options):
        self.workers = [Site(data, **options), Site(data, **options)]
        first = self.workers[0]
        self.url, self.port, self.query, self.manage = (
            first.url,
            first.port,
            first.query,
            first.manage,
        )
        self._for_sockets, self._for_requests = cycle(self.workers), cycle(self.workers)
        self.http = self.client()

    def client(self, **options):
        async def take_turns(request):
            request.url = request.url.copy_with(port=next(self._for_requests).port)

        return self.workers[0].client(event_hooks={"request": [take_turns]}, **options)

    async def socket(self, path, **options):
        # An Origin has to name the worker that is asked.
        worker = self.workers[0] if options.get("origin") else next(self._for_sockets)
        return await worker.socket(path, **options)

    async def start(self):
        await asyncio.gather(*(worker.start() for worker in self.workers))
        return self

    async def stop(self):
        await asyncio.gather(*(worker.stop() for worker in self.workers))

    async def kill(self):
        await asyncio.gather(*(worker.kill() for worker in self.workers))

    def finish_test(self):
        for worker in self.workers:
            worker.finish_test()
