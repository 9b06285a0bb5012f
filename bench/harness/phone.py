"""Chromium as a phone that follows a quiz's QR link, with a record of what it requests."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import time
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Page, async_playwright

PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The page notes the times itself, because Playwright's waits would add their own delay.
WATCH = """new MutationObserver(() => {
  const isShown = (id) => document.getElementById(id)?.hidden === false;
  if (isShown("joining")) window.askedAt ??= Date.now();
  if (isShown("seat")) window.seatedAt ??= Date.now();
}).observe(document, { subtree: true, attributeFilter: ["hidden"] })"""
GIVE_NAME = """() => {
  document.getElementById("alias").value = "Phone " + Date.now() % 1e6;
  document.getElementById("join-button").click();
  return Date.now();
}"""


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]
    body: str
    started: float = field(default_factory=time)

    @property
    def is_file(self) -> bool:
        return "." in urlsplit(self.target).path


class Phone:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._requests: dict[object, Request] = {}
        self.bytes = 0

    async def connect(self, delay_ms: float, kbits: float) -> None:
        """With 0 for both, the network is not slowed."""
        session = await self.page.context.new_cdp_session(self.page)
        session.on("Network.requestWillBeSent", self._note_request)
        session.on("Network.requestServedFromCache", self._forget)
        session.on("Network.responseReceived", self._note_response)
        session.on("Network.loadingFinished", self._note_size)
        await session.send("Network.enable")
        rate = kbits * 1000 / 8 or -1
        limits = {"latency": delay_ms, "downloadThroughput": rate, "uploadThroughput": rate}
        await session.send("Network.emulateNetworkConditions", {"offline": False, **limits})

    def take_requests(self) -> list[Request]:
        """Those that have reached the network since the last call."""
        requests, self._requests, self.bytes = list(self._requests.values()), {}, 0
        return requests

    async def join(self, link: str) -> tuple[float, float]:
        """Seconds until the page asks for a name, and from giving one until it shows the seat."""
        opened = time()
        await self.page.goto(link, wait_until="commit")
        asked = await self._moment("askedAt")
        named = await self.page.evaluate(GIVE_NAME) / 1000
        return asked - opened, await self._moment("seatedAt") - named

    async def reload(self) -> float:
        """Seconds until the seat shows again."""
        await self.page.reload(wait_until="commit")
        opened: float = await self.page.evaluate("performance.timeOrigin") / 1000
        return await self._moment("seatedAt") - opened

    async def _moment(self, name: str) -> float:
        found = await self.page.wait_for_function(f"() => window.{name}")
        return float(await found.json_value()) / 1000

    def _note_request(self, event: dict[str, Any]) -> None:
        sent, url = event["request"], urlsplit(event["request"]["url"])
        target = f"{url.path}?{url.query}".removesuffix("?")
        key = (event["requestId"], "redirectResponse" in event)
        self._requests[key] = Request(
            sent["method"], target, sent["headers"], sent.get("postData", "")
        )

    def _note_response(self, event: dict[str, Any]) -> None:
        if event["response"].get("fromDiskCache"):
            self._forget(event)

    def _forget(self, event: dict[str, Any]) -> None:
        self._requests.pop((event["requestId"], False), None)

    def _note_size(self, event: dict[str, Any]) -> None:
        self.bytes += event["encodedDataLength"]


@asynccontextmanager
async def phone(language: str, delay_ms: float = 0, kbits: float = 0) -> AsyncIterator[Phone]:
    """With an empty cache."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program)
        page = await browser.new_page(locale=language, viewport={"width": 360, "height": 720})
        page.set_default_timeout(60_000)
        await page.add_init_script(WATCH)
        await (result := Phone(page)).connect(delay_ms, kbits)
        yield result
        await browser.close()
