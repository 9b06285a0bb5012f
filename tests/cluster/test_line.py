from time import monotonic

import pytest

from rooms.runtime.cluster.line import Envelope, Line
from rooms.runtime.lease import Tenure


class Recorder(Line):
    to_owner = True

    def __init__(self):
        super().__init__("here", "there", "session", Tenure("here", lambda: None))
        self.heard = []

    def on_say(self, word):
        self.heard.append(word)

    def on_broken(self):
        self.heard.append("broken")


def envelope(number, sent_at=0.0):
    return Envelope("there", "session", False, number, sent_at, [("say", number)])


async def test_a_repeat_is_ignored_and_a_gap_breaks_the_line():
    line = Recorder()
    for number in (1, 2, 2, 1, 3, 5, 4):
        line.receive(envelope(number))
    assert line.heard == [1, 2, 3, "broken"]


async def test_a_messages_age_does_not_depend_on_the_other_machines_clock():
    line, ahead = Recorder(), 5000
    line.receive(envelope(1, sent_at=monotonic() + ahead))
    line.receive(envelope(2, sent_at=monotonic() + ahead - 100))
    assert line.age_of(monotonic() + ahead - 100) == pytest.approx(100, abs=5)


def test_nothing_is_unpickled_without_the_secret_key(settings):
    sealed = envelope(1).seal()
    assert Envelope.unseal(sealed) == envelope(1)
    settings.SECRET_KEY = "another site's"
    with pytest.raises(ValueError, match="signature"):
        Envelope.unseal(sealed)
