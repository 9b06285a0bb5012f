import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.waiting import PATIENCE, program

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
async def browser():
    # The headless shell draws the same pages, and opens one in a fraction of the time.
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
async def visit(browser, site):
    """Opens a page as a new person. `script` runs first. An error in its console fails the test."""
    contexts, errors = [], []

    def note(message):
        # Refusals and lost connections are part of the tests; the browser logs them by itself.
        expected = message.text.startswith(("Failed to load resource", "WebSocket connection"))
        if message.type == "error" and not expected:
            errors.append(message.text)

    async def open_page(path, *, phone=False, script=None, language=None, **options):
        options = {"base_url": site.url} | (PHONE if phone else DESKTOP) | options
        contexts.append(context := await browser.new_context(**options))
        if language:
            cookie = {"name": "gamesite_language", "value": language, "url": options["base_url"]}
            await context.add_cookies([cookie])
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        if script:
            await context.add_init_script(script)
        page = await context.new_page()
        await page.goto(path)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert errors == []


@pytest.fixture
async def host_page():
    """Serves a page from an origin of its own."""
    servers = []

    async def serve(html):
        async def answer(reader, writer):
            with suppress(asyncio.IncompleteReadError):
                await reader.readuntil(b"\r\n\r\n")
                writer.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{html}".encode())
            writer.close()

        servers.append(await asyncio.start_server(answer, "127.0.0.1", 0))
        return f"http://localhost:{servers[-1].sockets[0].getsockname()[1]}/"

    yield serve
    for server in servers:
        server.close()
