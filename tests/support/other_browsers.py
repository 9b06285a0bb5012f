"""Debian's WebKitGTK and Firefox, with one window each and the same few commands.

Playwright drives only its own builds of them, which it would have to download.
"""

import asyncio
import json
import os
import re
import subprocess
from abc import ABC, abstractmethod
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from itertools import count

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.remote.command import Command
from websockets.asyncio.client import connect

from tests.support.waiting import program, until

START_SECONDS = 60

# It makes no request of its own, and can reach only addresses that need no name server.
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class Browser(ABC):
    @abstractmethod
    async def goto(self, url): ...

    @abstractmethod
    async def evaluate(self, expression):
        """Its value, which must be JSON."""

    @abstractmethod
    async def perform(self, source):
        """Plays the actions of one WebDriver input source."""

    @abstractmethod
    async def resize(self, width, height): ...

    async def find(self, selector, text=""):
        """Waits for a visible element with that text, and returns the position of its centre."""
        expression = f"""[...document.querySelectorAll({json.dumps(selector)})]
          .filter((each) => each.offsetWidth && each.textContent.includes({json.dumps(text)}))
          .slice(0, 1).flatMap((each) => {{
            each.scrollIntoView({{ block: "center", behavior: "instant" }});
            const box = each.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
          }})"""

        async def position():
            with suppress(WebDriverException):  # The page is being replaced by the next.
                return await self.evaluate(expression)

        try:
            return await until(position)
        except TimeoutError:
            page = await self.evaluate("document.body.innerText")
            raise AssertionError(f"No {selector} says {text!r} in:\n{page}") from None

    async def click(self, selector, text=""):
        x, y = await self.find(selector, text)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        source = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        await self.perform(source | {"actions": actions})

    async def type(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        await self.perform({"type": "key", "id": "keyboard", "actions": actions})


class WebKit(Browser):
    def __init__(self, driver):
        self.driver = driver

    async def goto(self, url):
        await asyncio.to_thread(self.driver.get, url)

    async def evaluate(self, expression):
        return await asyncio.to_thread(self.driver.execute_script, f"return {expression}")

    async def perform(self, source):
        await asyncio.to_thread(self.driver.execute, Command.W3C_ACTIONS, {"actions": [source]})

    async def resize(self, width, height):
        await asyncio.to_thread(self.driver.set_window_size, width, height)


class Firefox(Browser):
    """By WebDriver BiDi, which Firefox speaks itself. Debian has no geckodriver for Selenium."""

    def __init__(self, socket):
        self.socket = socket
        self.ids = count(1)
        self.window = {}

    async def start(self):
        await self.call("session.new", capabilities={})
        tab = await self.call("browsingContext.create", type="tab")
        self.window = {"context": tab["context"]}

    async def call(self, method, **params):
        """It subscribes to no event, so the next message is the answer."""
        command = {"id": next(self.ids), "method": method, "params": params}
        await self.socket.send(json.dumps(command))
        message = json.loads(await self.socket.recv())
        if message["type"] != "success":
            raise WebDriverException(str(message))
        return message["result"]

    async def goto(self, url):
        await self.call("browsingContext.navigate", url=url, wait="complete", **self.window)

    async def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        outcome = await self.call("script.evaluate", target=self.window, **script)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"].get("value", "null"))

    async def perform(self, source):
        await self.call("input.performActions", actions=[source], **self.window)

    async def resize(self, width, height):
        viewport = {"width": width, "height": height}
        await self.call("browsingContext.setViewport", viewport=viewport, **self.window)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def environment(home):
    """Nothing of the user's: no settings, no desktop and no proxy."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


@asynccontextmanager
async def start_webkit(home):
    driver_path, xvfb = program("WebKitWebDriver"), program("Xvfb")
    with ExitStack() as stack:
        command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
        screen = stack.enter_context(running(command, stdout=subprocess.PIPE, text=True))
        env = environment(home) | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        # The machine may have no GPU, and OpenGL in software is slow.
        env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
        # Given the driver's path, Selenium neither looks for one nor downloads one.
        service = webdriver.WebKitGTKService(driver_path, env=env)
        driver = await asyncio.to_thread(webdriver.WebKitGTK, service=service)
        stack.callback(driver.quit)
        yield WebKit(driver)


@asynccontextmanager
async def start_firefox(home):
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", home]
    lines = (f"user_pref({json.dumps(each)[1:-1]});\n" for each in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("".join(lines))
    # Without the first, Firefox ignores `services.settings.server`.
    env = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}
    log = home / "output.log"
    with (
        log.open("w") as output,
        running(
            [*command, "--remote-debugging-port=0", "about:blank"],
            env=environment(home) | env,
            stdout=output,
            stderr=output,
        ),
    ):
        url = await until(lambda: re.search(r"(ws://\S+)\n", log.read_text()), START_SECONDS)
        async with connect(f"{url[1]}/session", proxy=None, max_size=None) as socket:
            await (firefox := Firefox(socket)).start()
            yield firefox
