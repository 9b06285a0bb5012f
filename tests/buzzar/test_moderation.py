import pytest

from tests.support.buzzar import Quiz, points
from tests.support.moderation import announce, block_words, impose


@pytest.mark.two_workers
async def test_a_participant_is_muted_renamed_and_banned_like_any_member(site, boss):
    quiz = await Quiz.create(site)
    host, rude, other = await quiz.host(), await quiz.player("<i>Rude"), await quiz.player("Other")
    await host.do("changeQuestionType", questionType="Question")
    await host.do("enableUserInput")
    await rude.do("answer", text="<b>an insult")
    await host.do("changeParticipantTags", userId=rude.id, tags=["<u>"])
    page = (await boss.get(f"/admin/rooms/server/{quiz.id}/change/")).text
    assert "&lt;b&gt;an insult" in page
    assert not any(secret in page for secret in (quiz.key, rude.credentials["userKey"], "<i>Rude"))

    subject = {"room": quiz.id, "seat": rude.id}
    await impose(boss, "mute", **subject)
    assert (await rude.socket.find(destination="buzzar.notice"))["payload"]["code"] == "muted"
    assert await rude.attempt("answer", text="another") == "muted"
    await impose(boss, "rename", new_name="Polite", **subject)
    await host.sees(lambda state: "Polite" in points(state))

    await impose(boss, "ban", reason="Insults", **subject)
    messages, code = await rude.socket.rest()
    assert (messages[-1]["payload"]["code"], code) == ("banned", 4012)
    assert messages[-1]["payload"]["message"].endswith("Reason: Insults")
    await host.sees(lambda state: list(points(state)) == ["Other"])
    again = await quiz.join("Not rude at all")
    assert (again.status_code, again.json()["code"]) == (403, "banned")
    await other.do("answer", text="a neighbour plays on")

    await announce(boss, "Last orders", room=quiz.id)
    assert (await other.socket.find(destination="buzzar.notice"))["payload"][
        "message"
    ] == "Last orders"


async def test_a_host_is_reported_and_muted_and_questions_pass_the_word_list(site, boss, bob):
    quiz = await Quiz.create(site, listed=True)
    host, ann = await quiz.host(), await quiz.player("Ann")
    await block_words(boss, "grobnitz")
    question = {"questionType": "Buzz", "question": "Who is a grobnitz?"}
    assert await host.attempt("nextRound", **question) == "blocked_word"
    await host.do("nextRound", questionType="Buzz", question="A rude question")

    path = f"/rooms/{quiz.id}/report"
    [seat] = [each["seat"] for each in (await bob.get(path)).json() if "Host" in each["name"]]
    assert (await bob.ask(path, seat=seat, reason="other")).status_code == 204
    [(report, evidence)] = site.query(
        "SELECT id, evidence FROM moderation_report WHERE server_id = ?", quiz.id
    )
    assert "grobnitz" in str(evidence)
    assert "A rude question" in str(evidence)

    await impose(boss, "mute", report=report)
    for command, fields in (
        ("nextRound", {"questionType": "Buzz", "question": "Another"}),
        ("setTeams", {"teams": ["Rude"]}),
        ("renameParticipant", {"userId": ann.id, "alias": "Rude"}),
        ("changeParticipantTags", {"userId": ann.id, "tags": ["Rude"]}),
    ):
        assert await host.attempt(command, **fields) == "muted"
    await host.do("nextRound", questionType="Buzz")
    await host.do("increaseParticipantPoints", userId=ann.id)
