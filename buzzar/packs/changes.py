"""What the editor sends: small changes, so that two tabs do not overwrite each other's work.

static/packs/changes.js applies the same changes to the page's copy. `after` is the id of the
question or round to follow, or empty for the first place. If that one is gone, it means the last.
"""

from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from buzzar.packs.content import new_id
from buzzar.rules.pack import Id, PackContent, PackRound, Question, Text, Title

# Fields that mean something only together.
LINKED_FIELDS = [("options", "right"), ("type", "answers", "other_answers")]
FIELD_GROUPS = LINKED_FIELDS + [
    (name,)
    for name in Question.__struct_fields__
    if not any(name in each for each in LINKED_FIELDS)
]

Part = TypeVar("Part", Question, PackRound)


class BaseChange(Struct, tag_field="op"):
    # The page that made it, and its number there.
    id: Annotated[str, Meta(pattern=r"^[0-9a-z]{1,16}-[0-9]{1,9}\Z")]


class EditPack(BaseChange, tag="edit_pack"):
    title: Title | None = None
    description: Text | None = None
    speed_bonus: bool | None = None


class PlaceRound(BaseChange, tag="place_round"):
    """Adds or moves it."""

    round: Id
    after: Id


class RenameRound(BaseChange, tag="rename_round"):
    round: Id
    name: Title


class RemoveRound(BaseChange, tag="remove_round"):
    """Only if it is empty: another tab may have put a question there."""

    round: Id


class PlaceQuestion(BaseChange, tag="place_question"):
    """Adds it, or moves it as the pack has it."""

    question: Question
    round: Id
    after: Id


class EditQuestion(BaseChange, tag="edit_question"):
    old: Question
    new: Question
    # Where it comes back if another tab has removed it.
    round: Id


class RemoveQuestion(BaseChange, tag="remove_question"):
    question: Id


Change = (
    EditPack
    | PlaceRound
    | RenameRound
    | RemoveRound
    | PlaceQuestion
    | EditQuestion
    | RemoveQuestion
)


class ContentEditor:
    def __init__(self, content: PackContent) -> None:
        self.content = content
        # How many questions were kept in two versions.
        self.conflicts = 0
        self._homes = {q.id: each for each in content.rounds for q in each.questions}

    def apply(self, change: Change) -> None:
        rounds = self.content.rounds
        match change:
            case EditPack():
                for name in ("title", "description", "speed_bonus"):
                    if (value := getattr(change, name)) is not None:
                        setattr(self.content, name, value)
            case PlaceRound():
                insert(rounds, take(rounds, change.round) or PackRound(change.round), change.after)
            case RenameRound():
                self._round(change.round).name = change.name
            case RemoveRound():
                rounds[:] = [each for each in rounds if each.questions or each.id != change.round]
            case PlaceQuestion():
                question = self._take(change.question.id) or change.question
                self._insert(question, self._round(change.round), change.after)
            case EditQuestion():
                self._edit(change)
            case RemoveQuestion():
                self._take(change.question)

    def _round(self, round_id: str) -> PackRound:
        """Brings it back, at the end, if another tab has removed it."""
        rounds = self.content.rounds
        if (index := index_of(rounds, round_id)) is None:
            rounds.append(PackRound(round_id))
        return rounds[-1 if index is None else index]

    def _take(self, question_id: str) -> Question | None:
        home = self._homes.pop(question_id, None)
        return take(home.questions, question_id) if home else None

    def _insert(self, question: Question, home: PackRound, after: str | None) -> None:
        insert(home.questions, question, after)
        self._homes[question.id] = home

    def _edit(self, change: EditQuestion) -> None:
        """Where another tab has changed the same field, its version stays as the next question."""
        old, new = change.old, change.new
        if (home := self._homes.get(new.id)) is None:
            self._insert(new, self._round(change.round), None)
            return
        current = next(each for each in home.questions if each.id == new.id)
        changed = [group for group in FIELD_GROUPS if values(old, group) != values(new, group)]
        if any(
            values(current, each) not in (values(old, each), values(new, each)) for each in changed
        ):
            self._insert(replace(current, id=new_id()), home, current.id)
            self.conflicts += 1
        for group in changed:
            for name in group:
                setattr(current, name, getattr(new, name))


def values(question: Question, names: tuple[str, ...]) -> list[object]:
    return [getattr(question, name) for name in names]


def index_of(parts: list[Part], part_id: str | None) -> int | None:
    return next((index for index, part in enumerate(parts) if part.id == part_id), None)


def take(parts: list[Part], part_id: str) -> Part | None:
    index = index_of(parts, part_id)
    return None if index is None else parts.pop(index)


def insert(parts: list[Part], part: Part, after: str | None) -> None:
    index = -1 if after == "" else index_of(parts, after)
    parts.insert(len(parts) if index is None else index + 1, part)
