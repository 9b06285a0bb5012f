"""What viewers are shown of a pack. Answers and later questions are held back here."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

from msgspec import Raw

from buzzar.bluff_screens import who_fooled_whom
from buzzar.protocol import encoded
from buzzar.rules.pack_player import PackPlayer
from buzzar.rules.quiz import Quiz

Json = dict[str, Any]

OUTLINE_TEXT_LENGTH = 60


class PackScreens:
    """It lasts as long as the room runs."""

    def __init__(self, quiz: Quiz, player: PackPlayer) -> None:
        self._quiz = quiz
        self._player = player

    @property
    def hides_from_host(self) -> bool:
        return self._player.progress.autopilot

    # For everybody

    def summary(self) -> Json:
        player, prepared = self._player, self._quiz.round.prepared
        section = prepared.section if prepared else ""
        if self._quiz.slide == "title" and player.progress.titled is not None:
            section = player.pack.rounds[player.progress.titled].name
        return {
            "title": player.pack.title,
            "section": section,
            "number": prepared and prepared.position + 1,
            "total": len(player.items),
            "autopilot": player.progress.autopilot,
            "paused": player.progress.is_paused,
        }

    def question(self) -> Json | None:
        if not (prepared := self._quiz.round.prepared):
            return None
        return {
            "kind": prepared.kind,
            "options": prepared.options,
            "needsAll": prepared.needs_all,
            "closest": prepared.closest,
            "points": prepared.points,
            "speedBonus": prepared.speed_bonus,
            "picture": prepared.picture,
            "marked": self._quiz.round.is_marked,
        }

    def audio(self) -> str:
        return prepared.audio if (prepared := self._quiz.round.prepared) else ""

    @cached_property
    def has_clips(self) -> bool:
        return any(item.question.audio for item in self._player.items)

    def shows_media(self, media_id: str) -> bool:
        prepared = self._quiz.round.prepared
        return prepared is not None and media_id in (prepared.picture, prepared.audio)

    def revealed_solution(self, name_of: Callable[[str], str]) -> Json | None:
        current = self._quiz.round
        return None if current.hidden or current.is_open else self._solution(name_of)

    def _solution(self, name_of: Callable[[str], str]) -> Json | None:
        current = self._quiz.round
        if not (prepared := current.prepared):
            return None
        votes = [0] * (0 if prepared.kind == "order" else len(prepared.options))
        for answer, count in Counter(current.answers.values() if votes else ()).items():
            for index in prepared.choices(answer):
                votes[index] += count
        return {
            "answers": prepared.right_answers,
            "right": prepared.right,
            "tolerance": "" if prepared.closest else prepared.tolerance,
            "explanation": prepared.explanation,
            "votes": votes,
            "answered": len(current.answers) + len(current.buzzes),
            "rightCount": sum(mark.right for mark in current.marks.values()),
            "bluffs": who_fooled_whom(current, name_of),
        }

    # For the host

    def guide(self, name_of: Callable[[str], str]) -> Json:
        player = self._player
        guide: Json = {"step": player.step, "action": player.action, "solution": None, "next": None}
        if self.hides_from_host:
            return guide
        if (position := player.position) is not None:
            _section, name, question = player.items[position]
            guide["next"] = {
                "number": position + 1,
                "section": name,
                "kind": question.type,
                "text": question.text,
                "answers": question.right_answers,
                "needsAll": question.needs_all,
                "hasPicture": bool(question.picture),
                "hasAudio": bool(question.audio),
                "wasScored": position in player.progress.scored,
            }
        return guide | {"solution": self._solution(name_of)}

    def outline(self) -> Raw:
        return encoded([]) if self.hides_from_host else self._outline

    @cached_property
    def _outline(self) -> Raw:
        rows = [
            {"section": name, "kind": question.type, "text": question.text[:OUTLINE_TEXT_LENGTH]}
            for _section, name, question in self._player.items
        ]
        return encoded(rows)
