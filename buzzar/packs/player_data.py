"""A player's packs in the download and the deletion of their data."""

from typing import Any

import msgspec

from buzzar.packs.media.cleanup import delete_unused
from buzzar.packs.models import Media, Pack, RoomPack
from buzzar.packs.store import delete_packs
from rooms.models import Player


def export(player: Player) -> list[dict[str, Any]]:
    """The files themselves are in each pack's own export."""
    return [
        {
            "created_at": pack.created_at,
            "changed_at": pack.changed_at,
            "is_shared": pack.share_key is not None,
            "version": pack.version,
            "content": msgspec.json.decode(pack.data),
            "media": list(pack.media.values("id", "name", "content_type", "size")),
        }
        for pack in Pack.objects.filter(owner__uid=player.uid).order_by("pk")
    ]


def erase(player: Player) -> None:
    """Media stays while another player's copy or a room that goes on has it."""
    ended = RoomPack.objects.filter(server__owner=player).exclude(server__ended_at=None)
    ended.only("pk").delete()
    delete_packs(Pack.objects.filter(owner=player))
    delete_unused(Media.objects.filter(uploader=player))
