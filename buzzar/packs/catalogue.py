"""The packs that a player may play: their own, and the starter packs that come with the site."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from uuid import UUID

import msgspec

from buzzar.packs.models import Pack
from buzzar.rules.pack import PackContent
from rooms.models import Player

STARTERS_DIR = Path(__file__).parent / "starters"


@dataclass(frozen=True)
class PackChoice:
    # A pack's uid, or a starter's slug.
    key: str
    title: str
    # Of those that can be asked.
    question_count: int
    is_starter: bool


@cache
def starters() -> dict[str, PackContent]:
    """By slug, which is the file's name. All callers share them, so do not change one."""
    return {
        path.stem: msgspec.json.decode(path.read_bytes(), type=PackContent)
        for path in sorted(STARTERS_DIR.glob("*.json"))
    }


def own_packs(player: Player) -> list[Pack]:
    """Without their content. The one that was changed last is first."""
    packs = Pack.objects.filter(owner__uid=player.uid).defer("data", "applied_changes")
    return list(packs.order_by("-changed_at", "-pk"))


def find_own_pack(player: Player, uid: UUID | str) -> Pack | None:
    try:
        return Pack.objects.filter(owner__uid=player.uid, uid=UUID(str(uid))).first()
    except ValueError:
        return None


def playable_packs(player: Player) -> list[PackChoice]:
    """Those with a question that can be asked, the player's own first."""
    own = [
        PackChoice(str(pack.uid), str(pack), pack.question_count - pack.unfinished_count, False)
        for pack in own_packs(player)
    ]
    built_in = [
        PackChoice(slug, content.title, len(list(content.questions())), True)
        for slug, content in starters().items()
    ]
    return [choice for choice in own + built_in if choice.question_count]


def find_content(player: Player, key: str) -> PackContent | None:
    """By a `PackChoice`'s key."""
    pack = find_own_pack(player, key)
    return pack.content if pack else starters().get(key)
