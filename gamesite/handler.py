"""Django's ASGI handler, with one trip to a thread for each request, and threads that last."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.db import connections
from django.http import HttpRequest, HttpResponseBase
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

MAX_IDLE_THREADS = 8


class Handler(ASGIHandler):
    """Django's own changes thread for every middleware hook, which costs more than a view."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        # It is asynchronous only, so in MIDDLEWARE it would bring every request back to the loop.
        files: Any = convert_exception_to_response(ServeStaticMiddleware(self._in_thread))
        self._static_file = SecurityMiddleware(files)
        self._idle_threads: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """A new thread would have to open SQLite, which costs as much as a simple view."""
        idle, is_kept = self._idle_threads, False
        thread = idle.pop() if idle else ThreadPoolExecutor(1, "request")
        try:
            async with ThreadSensitiveContext(executor=thread):
                await self.handle(scope, receive, send)
            is_kept = len(idle) < MAX_IDLE_THREADS
        finally:
            if is_kept:
                idle.append(thread)
            else:  # Also after a cancellation, when the view may still be running.
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        if request.path.startswith(settings.STATIC_URL):
            response: HttpResponseBase = await self._static_file(request)  # type: ignore[misc]
            return response
        if request.method != "POST":
            return await self._in_thread(request)
        # A second click drops the first connection, and Django then cancels its request.
        handling = asyncio.ensure_future(self._in_thread(request))
        try:
            return await asyncio.shield(handling)
        except asyncio.CancelledError:
            while not handling.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([handling])
            await sync_to_async(handling.result().close)()  # A download holds a temporary file.
            raise

    async def _in_thread(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)
