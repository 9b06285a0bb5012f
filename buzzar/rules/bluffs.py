"""What a Bluff question keeps besides its answers.

It takes two rounds. In the first, an answer is a player's bluff. In the second, it is the option
that they pick. The second replaces the first, so the history holds one round for the question.
"""

from msgspec import Struct

from buzzar.rules.bluff_text import bluff_key, is_true
from buzzar.rules.errors import RuleError

# Each try tells its writer that it is not the truth, so a program could search for that.
MAX_TRIES = 10


class Bluffs(Struct, omit_defaults=True):
    # By seat id, while they are written: how many each has sent.
    tries: dict[str, int] = {}
    # Those whose bluff the host has removed. They get no other for this question.
    removed: list[str] = []
    # By seat id, once the options are shown: each bluff as it was written, shown or not.
    texts: dict[str, str] = {}
    # For each option. The truth and the pack's decoys have none.
    authors: list[list[str]] = []
    # By seat id, from the marking on: what each bluff earns.
    points: dict[str, int] = {}
    revealed_at: float | None = None

    def count_try(self, user_id: str, text: str, accepted: list[str]) -> None:
        """Raises RuleError unless it may be their bluff."""
        if user_id in self.removed:
            raise RuleError("bluff_removed")
        if self.tries.get(user_id, 0) >= MAX_TRIES:
            raise RuleError("too_many_bluffs")
        if not bluff_key(text):
            raise RuleError("empty_answer")
        if is_true(text, accepted):
            raise RuleError("true_answer")
        self.tries[user_id] = self.tries.get(user_id, 0) + 1

    def option_of(self, user_id: str) -> int | None:
        return next((index for index, ids in enumerate(self.authors) if user_id in ids), None)
