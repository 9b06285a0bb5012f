"""Clients of the line protocol, and cities to test with."""

import asyncio
import json
from uuid import uuid4

from simplecity.rules import Area, City, Zone
from tests.support.site import BIN
from tests.support.waiting import PATIENCE

NO_UUID = "00000000-0000-0000-0000-000000000000"
NONE, HOMES, SHOPS, INDUSTRY, ROAD = Zone

# What the first 100 coins can buy.
ROADS = [(Area(1, 5, 14, 5), ROAD)]
LOTS = [
    (Area(1, 3, 7, 4), HOMES),
    (Area(1, 6, 5, 7), HOMES),
    (Area(6, 6, 8, 7), SHOPS),
    (Area(12, 3, 14, 7), INDUSTRY),
]
TOWN = ROADS + LOTS


def built(plan, seed=0, hours=0, side=16, money=None):
    city = City(side, seed)
    if money is not None:
        city.treasury.money = money
    for area, zone in plan:
        city.zone_area(area, zone)
    return run(city, hours)


def run(city, hours):
    for _ in range(hours):
        city.tick()
    return city


class LineClient:
    """Subclasses have `write` and `read`, which gives None at the end."""

    async def tell(self, command):
        await self.write(f"{(uuid := uuid4())} {command}")
        return str(uuid)

    async def reply(self):
        """The next line that is no tick, as (uuid, payload)."""
        async with asyncio.timeout(PATIENCE):
            while (line := await self.read()) and line.startswith("simulationTick "):
                pass
        return line and tuple(line.split(" ", 1))

    async def ask(self, command):
        uuid = await self.tell(command)
        answered, payload = await self.reply()
        assert answered == uuid, payload
        return payload

    async def ask_json(self, command):
        return json.loads(await self.ask(command))

    async def tick(self, matches=lambda state: True):
        async with asyncio.timeout(PATIENCE):
            while True:
                name, state = (await self.read()).split(" ", 1)
                assert name == "simulationTick", state
                if matches(state := json.loads(state)):
                    return state

    async def build(self, plan):
        for area, zone in plan:
            await self.tell(area_command(area, zone))


def area_command(area, zone):
    return "setZoneArea {} {} {} {} {:d}".format(*area, zone)


class ProcessClient(LineClient):
    async def start(self, *arguments, **options):
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            BIN / "gamesite", "simplecity", *arguments, stdin=pipe, stdout=pipe, **options
        )
        return self

    async def write(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    async def read(self):
        return (await self.process.stdout.readline()).decode().removesuffix("\n") or None

    async def ended_well(self):
        return await self.reply() is None and await self.process.wait() == 0

    async def stop(self):
        await self.process.communicate(b"")


class SocketClient(LineClient):
    def __init__(self, socket):
        self.socket = socket

    async def write(self, line):
        await self.socket.send_raw(line)

    async def read(self):
        return await anext(aiter(self.socket.connection), None)

    async def ended_well(self):
        return await self.reply() is None and self.socket.connection.close_code == 1000


async def plain_client(site, room, person=None):
    """With a person, it carries their cookie, as a script in their browser would."""
    options = {}
    if person:
        cookies = "; ".join(f"{name}={value}" for name, value in person.http.cookies.items())
        options = {"origin": site.url, "headers": {"Cookie": cookies}}
    return SocketClient(await site.socket(room.socket_path, **options))


async def centre_of(page, x, y):
    """Where a tile is on the screen, while a map of 16 by 16 is shown whole."""
    await page.locator("#map").scroll_into_view_if_needed()
    return await page.evaluate(
        """async ([x, y]) => {
          const { $modules } = await import(document.querySelector("script[type=module]").src);
          const { Camera } = $modules["simplecity/camera.js"];
          const canvas = document.getElementById("map"), box = canvas.getBoundingClientRect();
          const camera = new Camera(), scale = box.width / canvas.width;
          camera.resize(canvas.width, canvas.height);
          camera.showMap(16);
          return {
            x: box.left + (camera.left + (x + 0.5) * camera.tile) * scale,
            y: box.top + (camera.top + (y + 0.5) * camera.tile) * scale,
          };
        }""",
        [x, y],
    )


async def swipe(page, start, end):
    screen = await page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


async def drag(page, area, zone, *, touch=False, before_release=None):
    """By touch: a tap on each corner, and then the button."""
    await page.locator(f'[name="tool"][value="{zone:d}"]').check()
    start, end = await centre_of(page, *area[:2]), await centre_of(page, *area[2:])
    if touch:
        for corner in (start, end):
            await page.touchscreen.tap(**corner)
    else:
        await page.mouse.move(**start)
        await page.mouse.down()
        await page.mouse.move(**end, steps=2)
    if before_release:
        await before_release()
    await (page.locator("#build").tap() if touch else page.mouse.up())
