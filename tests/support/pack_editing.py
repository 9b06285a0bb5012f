"""Small pictures and clips, and a pack that a `Person` edits as the editor's script does."""

import json
import re
import wave
from io import BytesIO
from uuid import uuid4

from PIL import Image

# MPEG 1 Layer III, 128 kbit/s at 44.1 kHz: silence.
MP3_FRAME = b"\xff\xfb\x90\x00".ljust(417, b"\0")


def picture(image_format="PNG", size=(60, 40), colour="red", **options):
    Image.new("RGB", size, colour).save(file := BytesIO(), image_format, **options)
    return file.getvalue()


def wav(frames=800):
    with wave.open(file := BytesIO(), "wb") as clip:
        clip.setparams((1, 1, 8000, 0, "NONE", ""))
        clip.writeframes(bytes(n % 256 for n in range(256)) * (frames // 256) + bytes(frames % 256))
    return file.getvalue()


class EditedPack:
    def __init__(self, person, url):
        self.person, self.url = person, url
        self.upload_url = f"/packs/media/for/{url.split('/')[2]}"

    @classmethod
    async def create(cls, person):
        return cls(person, (await person.post("/packs/new")).headers["Location"])

    async def content(self):
        page = (await self.person.get(self.url)).text
        return json.loads(re.search(r'id="setup"[^>]*>(.*?)</script>', page)[1])["state"]["content"]

    async def upload(self, data):
        token = self.person.http.cookies["csrftoken"]
        headers = {"Accept": "application/json", "X-CSRFToken": token}
        return await self.person.http.post(self.upload_url, files={"file": data}, headers=headers)

    async def add_media(self, data):
        """In a new first question. Returns its id."""
        media = (await self.upload(data)).json()
        question = {"id": uuid4().hex, media["kind"]: media["id"]}
        place = {"round": (await self.content())["rounds"][0]["id"], "after": ""}
        change = {"op": "place_question", "id": f"{uuid4().hex[:8]}-1", "question": question}
        reply = await self.person.ask(f"{self.url}save", changes=json.dumps([change | place]))
        assert reply.status_code == 200, reply.text
        return media["id"]


async def send_files(target, event, *files):
    """Drops or pastes files, each a name, a type and its bytes."""
    await target.evaluate(
        """(target, [event, files]) => {
          const data = new DataTransfer();
          for (const [name, type, bytes] of files) {
            data.items.add(new File([Uint8Array.from(bytes)], name, {type}));
          }
          const options = {dataTransfer: data, clipboardData: data, bubbles: true};
          target.dispatchEvent(new (event === "drop" ? DragEvent : ClipboardEvent)(event, options));
        }""",
        [event, [[name, kind, list(data)] for name, kind, data in files]],
    )
