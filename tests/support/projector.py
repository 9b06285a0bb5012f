"""A hosted quiz with a pack, and what can be read on its projector."""

import json

from tests.support.buzzar import Quiz

# The texts that are too small, or reach past the screen or past an element that clips them.
UNREADABLE = """smallest => {
  const bad = [];
  const walker = document.createTreeWalker(document.querySelector(".slide:not([hidden])"), 4);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    if (!text.width || !node.data.trim()) continue;
    if (node.parentElement.closest(".visually-hidden")) continue;
    let isBad = parseFloat(getComputedStyle(node.parentElement).fontSize) < smallest;
    for (let each = node.parentElement; each; each = each.parentElement) {
      if (getComputedStyle(each).overflow === "visible") continue;
      const box = each.getBoundingClientRect();
      isBad ||= ["left", "top"].some((side) => text[side] < box[side] - 1);
      isBad ||= ["right", "bottom"].some((side) => text[side] > box[side] + 1);
    }
    if (isBad || text.bottom > innerHeight || text.right > innerWidth) bad.push(node.data);
  }
  return bad;
}"""


async def quiz_with_pack(pack, questions, section="", **fields):
    """Fills an `EditedPack` with questions, given as dicts, and makes a room for it."""
    owner, home = pack.person, (await pack.content())["rounds"][0]["id"]
    changes = [{"op": "rename_round", "round": home, "name": section}]
    for index, question in reversed(list(enumerate(questions))):
        question = {"id": f"q{index}"} | question
        changes.append({"op": "place_question", "question": question, "round": home, "after": ""})
    changes = [change | {"id": f"test-{number}"} for number, change in enumerate(changes, 1)]
    saved = await owner.ask(f"{pack.url}save", changes=json.dumps(changes))
    assert saved.status_code == 200, saved.text
    form = {"name": "Friday quiz", "limit": 50, "visibility": "unlisted"} | fields
    made = await owner.post("/new/buzzar", pack=pack.url.split("/")[2], **form)
    assert made.status_code == 302, made.text
    room_id = made.headers["Location"].split("/")[2]
    key = (await owner.ask(f"/rooms/{room_id}/quiz/host-key")).json()["adminKey"]
    [(code,)] = owner.site.query("SELECT code FROM rooms_server WHERE id = ?", room_id)
    return Quiz(owner.site, code, key)
