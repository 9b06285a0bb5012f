"""What members write to each other: mutes, the word list, the rate limit, and the log."""

import time
from collections import deque
from itertools import chain

from msgspec import Struct

from rooms import envelope
from rooms.exceptions import RefusalError
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.runtime.context import RoomContext
from rooms.runtime.members import Member
from rooms.runtime.roster import LISTED, Roster
from rooms.transport.token_bucket import TokenBucket
from rooms.validators import validate_line

MAX_LINES = 100
MAX_LENGTH = 500


class LogEntry(Struct):
    at: float
    member: Member
    name: str
    text: str | bytes
    # Muted or blocked: the others never saw it.
    withheld: bool

    def for_pages(self) -> envelope.Chat:
        return envelope.Chat(self.member.id, self.name, str(self.text), self.at)


class Chat:
    def __init__(self, context: RoomContext, roster: Roster) -> None:
        self._context = context
        self._roster = roster
        self.lines: deque[LogEntry] = deque(maxlen=MAX_LINES)
        # Kept apart, or a game's moves would push out its chat, and answers their question.
        self._words: deque[LogEntry] = deque(maxlen=MAX_LINES)
        self._from_hosts: deque[LogEntry] = deque(maxlen=MAX_LINES)
        self._game_messages: deque[LogEntry] = deque(maxlen=MAX_LINES)
        self._logs = self._words, self._from_hosts, self._game_messages
        self._started_at = time.time()

    @property
    def log(self) -> list[LogEntry]:
        """What `hear` was given, chat included. For moderators."""
        return sorted(chain(*self._logs), key=lambda entry: entry.at)

    def say(self, member: Member, typed: str) -> None:
        """Tidies a line and posts it. Raises RefusalError."""
        self.post(member, validate_line(typed, "invalid_chat", MAX_LENGTH, required=True))

    def post(self, member: Member, text: str) -> None:
        """Sends a line as it is, to everybody. Raises RefusalError."""
        limit, now = self._context.hooks.chat_limit, self._context.timers.clock.time()
        if not limit or member.role not in LISTED:
            raise RefusalError("watching" if limit else "no_chat")
        member.chat_limit = member.chat_limit or TokenBucket(limit.burst, 1 / limit.seconds, now)
        if not member.chat_limit.take(now):
            raise RefusalError("chat_too_fast", seconds=f"{limit.seconds:g}")
        if self._context.hooks.intercept_chat(member, text):
            return
        self.hear(member, text, check_words=True)
        self.lines.append(self._words[-1])
        self._roster.send(self.lines[-1].for_pages(), self._roster.pages)
        self._context.hooks.on_chat(member, text)

    def hear(self, member: Member, text: str | bytes, *, check_words: bool) -> None:
        withheld = True
        try:
            policy.check_mute(member.player_id, member.id)
            if check_words:
                policy.check_words(str(text))
            withheld = False
        finally:
            log = self._words if check_words else self._game_messages
            log = self._from_hosts if member.role is Role.HOST else log
            log.append(LogEntry(time.time(), member, member.name, text[:MAX_LENGTH], withheld))

    def since(self, moment: float) -> tuple[list[envelope.Chat], float]:
        """The lines from that moment, or from a later one if the room has none that old."""
        oldest = self.lines[0].at if len(self.lines) == MAX_LINES else self._started_at
        moment = max(moment, oldest)
        return [line.for_pages() for line in self.lines if line.at >= moment], moment

    def erase(self, member: Member) -> None:
        for entries in (self.lines, *self._logs):
            kept = [each for each in entries if each.member is not member]
            entries.clear()
            entries.extend(kept)
        self._roster.send(envelope.Erased(member.id), self._roster.pages)

    def purge(self, before: float) -> None:
        for entries in (self.lines, *self._logs):
            while entries and entries[0].at < before:
                entries.popleft()
