"""Which of its pages' requests a room has applied, so that one sent again is not repeated.

An id is "<sender>-<number>". A sender's requests come in order, so its last number covers them all.
"""

from statistics import mode

MAX_SENDERS = 2000
# Past it, the sender who has the most loses their oldest.
MAX_REFUSED = 200
REFUSED_MARK = "!"


class AppliedRequests:
    def __init__(self, stored: str = "") -> None:
        self.has_changed = False
        self._last: dict[str, int] = {}
        # The exceptions: their sender may have missed the refusal, and must not hear of a success.
        self._refused: dict[str, None] = {}
        for word in stored.split():
            if word.startswith(REFUSED_MARK):
                self._refused[word.removeprefix(REFUSED_MARK)] = None
            else:
                self._last.update([parse_id(word)])

    def __contains__(self, request_id: str) -> bool:
        sender, number = parse_id(request_id)
        return number <= self._last.get(sender, -1) and request_id not in self._refused

    def add(self, request_id: str) -> None:
        sender, number = parse_id(request_id)
        self._last[sender] = max(number, self._last.pop(sender, 0))
        self._refused.pop(request_id, None)
        self.has_changed = True
        if len(self._last) > MAX_SENDERS:
            del self._last[next(iter(self._last))]

    def refuse(self, request_id: str) -> None:
        self._refused[request_id] = None
        if len(self._refused) > MAX_REFUSED:
            senders = [parse_id(each)[0] for each in self._refused]
            del self._refused[list(self._refused)[senders.index(mode(senders))]]

    def dump(self) -> str:
        self.has_changed = False
        applied = (f"{sender}-{number}" for sender, number in self._last.items())
        return " ".join([*applied, *(REFUSED_MARK + each for each in self._refused)])


def parse_id(request_id: str) -> tuple[str, int]:
    sender, _, number = request_id.rpartition("-")
    return (sender, int(number)) if sender and number.isdigit() else (request_id, 0)
