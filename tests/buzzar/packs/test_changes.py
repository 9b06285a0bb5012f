"""The editor's changes, as two tabs send them."""

import json
from itertools import count

import pytest

from buzzar.packs import limits
from buzzar.packs.store import create_pack
from buzzar.rules.pack import PackContent, PackRound, Question
from tests.support.accounts import Browser

pytestmark = pytest.mark.django_db

FIRST = {"id": "a", "text": "Capital?", "options": ["Rome", "Oslo"], "right": [0]}


class Tab:
    def __init__(self, browser, pack, name):
        self.browser, self.pack, self.name = browser, pack, name
        self.numbers, self.revision = count(1), pack.revision

    def post(self, changes):
        fields = {"changes": json.dumps(changes), "revision": self.revision}
        url = f"{self.pack.get_absolute_url()}save"
        reply = self.browser.post(url, fields, headers={"Accept": "application/json"}).json()
        self.revision = reply.get("revision", self.revision)
        self.pack.refresh_from_db()
        return reply

    def send(self, *changes):
        self.sent = [each | {"id": f"{self.name}-{next(self.numbers)}"} for each in changes]
        return self.post(self.sent)

    def outline(self):
        return {each.id: [q.text for q in each.questions] for each in self.pack.content.rounds}


def edit(old, **fields):
    return {"op": "edit_question", "old": old, "new": old | fields, "round": "r"}


def place(question, in_round, after):
    return {"op": "place_question", "question": question, "round": in_round, "after": after}


@pytest.fixture
def tabs():
    browser = Browser().named("Ada")
    rounds = [PackRound("r", "One", [Question(**FIRST), Question("b", text="Two")]), PackRound("s")]
    pack = create_pack(browser.player, PackContent(rounds=rounds), "203.0.113.1")
    return Tab(browser, pack, "left"), Tab(browser, pack, "right")


def test_changes_to_different_fields_are_merged_and_the_tab_that_is_behind_gets_the_result(tabs):
    left, right = tabs
    reply = left.send(edit(FIRST, text="Capital of Italy?"))
    assert ("content" in reply, reply["problems"]) == (False, {"b": "too_few_options"})
    reply = right.send(edit(FIRST, seconds=30), place(FIRST, "s", ""))
    assert reply["conflicts"] == 0
    moved = reply["content"]["rounds"][1]["questions"]
    assert moved == [FIRST | {"text": "Capital of Italy?", "seconds": 30}]


def test_when_two_tabs_change_one_field_both_versions_are_kept(tabs):
    left, right = tabs
    left.send(edit(FIRST, text="Left"))
    assert right.send(edit(FIRST, text="Right"))["conflicts"] == 1
    assert left.outline()["r"] == ["Right", "Left", "Two"]


def test_a_mark_never_lands_on_an_option_that_another_tab_has_moved_there(tabs):
    left, right = tabs
    left.send(edit(FIRST, options=["Paris", "Bern", "Rome"]))
    right.send(edit(FIRST, right=[1]))
    assert [q.right_answers for q in left.pack.content.questions()] == [["Oslo"], ["Paris"], []]


def test_what_is_sent_again_is_applied_once(tabs):
    left, right = tabs
    left.send(
        edit(FIRST, text="C"), edit(FIRST | {"text": "C"}, text="Ca"), place({"id": "c"}, "s", "")
    )
    right.send({"op": "remove_question", "question": "c"})
    assert left.post(left.sent)["conflicts"] == 0
    assert left.outline() == {"r": ["Ca", "Two"], "s": []}


def test_a_deletion_in_one_tab_does_not_take_what_is_typed_in_another(tabs):
    left, right = tabs
    left.send(place({"id": "c", "text": "New"}, "s", "gone"))
    removals = [{"op": "remove_question", "question": each} for each in "ab"]
    right.send(*removals, *({"op": "remove_round", "round": each} for each in "rs"))
    left.send(edit(FIRST, text="Still typing"))
    assert left.outline() == {"s": ["New"], "r": ["Still typing"]}


def test_a_pack_that_is_too_large_is_saved_once_something_is_removed(tabs, monkeypatch):
    tab = tabs[0]
    monkeypatch.setattr(limits, "MAX_PACK_BYTES", tab.pack.size + 10)
    assert tab.send(place({"id": "c", "text": "Too much"}, "s", ""))["code"] == "over_limit"
    assert tab.outline()["s"] == []
    tab.post([*tab.sent, {"op": "remove_question", "question": "a", "id": "left-2"}])
    assert tab.outline() == {"r": ["Two"], "s": ["Too much"]}


@pytest.mark.parametrize(
    "change",
    [
        {"op": "burn"},
        edit(FIRST, text="x" * 501),
        edit(FIRST, points=-1),
        edit(FIRST, text="\ud800"),
    ],
)
def test_a_batch_with_an_invalid_change_changes_nothing(tabs, change):
    reply = tabs[0].send({"op": "edit_pack", "title": "New"}, change)
    assert (reply["code"], tabs[0].pack.title) == ("invalid_change", "")
