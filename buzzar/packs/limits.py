"""How much a player, an address and the whole site may store."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet, Sum
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from buzzar.packs.models import Media, Pack
from rooms.addresses import address_group, is_unlimited
from rooms.exceptions import RefusalError
from rooms.models import Player
from rooms.ratelimit import HOUR, Rate, check_hourly_limit, rate_limited

MIB = 1024 * 1024
DAY = 24 * HOUR
MAX_PACK_BYTES = 2 * MIB
# An export holds the text, the media and the archive's own tables, and must fit in one upload.
ARCHIVE_RESERVE_BYTES = 4 * MIB


def megabytes(size: int) -> str:
    return _("%(size)s MB") % {"size": number_format(f"{round(size / MIB, 1):g}")}


def max_pack_media_bytes() -> int:
    return int(settings.UPLOAD_BYTES) - ARCHIVE_RESERVE_BYTES


def total_size(rows: QuerySet[Any]) -> int:
    return rows.aggregate(total=Sum("size"))["total"] or 0


def over_limit(message: str, max_bytes: int) -> RefusalError:
    return RefusalError("over_limit", message % {"max": megabytes(max_bytes)}, 413)


def check_new_pack(owner: Player, address: str) -> None:
    if Pack.objects.filter(owner=owner).count() >= settings.PACKS_PER_PLAYER:
        message = ngettext(
            "You have %(max)d pack, which is the maximum. Delete it first.",
            "You have %(max)d packs, which is the maximum. Delete one first.",
            settings.PACKS_PER_PLAYER,
        )
        raise RefusalError("over_limit", message % {"max": settings.PACKS_PER_PLAYER}, 409)
    reason = _("Too many packs were made from your network.")
    check_hourly_limit("packs", settings.PACKS_PER_HOUR, address, reason)


def check_pack_size(pack: Pack, size: int, address: str) -> None:
    """A change that does not make the pack larger always passes."""
    growth = size - pack.size
    if growth <= 0:
        return
    if size > MAX_PACK_BYTES:
        raise over_limit(_("A pack holds up to %(max)s of text. Split it in two."), MAX_PACK_BYTES)
    if total_size(Pack.objects.filter(owner=pack.owner_id)) + growth > settings.PLAYER_PACK_BYTES:
        message = _("Your packs may hold %(max)s of text in all. Delete one first.")
        raise over_limit(message, settings.PLAYER_PACK_BYTES)
    if total_size(Pack.objects.all()) + growth > settings.SITE_PACK_BYTES:
        message = _("This site’s %(max)s for packs are used up. Tell its operator.")
        raise over_limit(message, settings.SITE_PACK_BYTES)
    charge_address(address, growth)


def check_pack_media(media_ids: set[str]) -> None:
    if total_size(Media.objects.filter(pk__in=media_ids)) > max_pack_media_bytes():
        message = _("A pack holds up to %(max)s of pictures and clips. Remove one first.")
        raise over_limit(message, max_pack_media_bytes())


def check_file_size(size: int) -> None:
    if size > settings.MEDIA_FILE_BYTES:
        raise over_limit(_("A picture or clip may have up to %(max)s."), settings.MEDIA_FILE_BYTES)


def check_media_space(uploader: Player, size: int) -> None:
    if total_size(Media.objects.filter(uploader=uploader)) + size > settings.PLAYER_MEDIA_BYTES:
        message = _(
            "You may store %(max)s of pictures and clips. Delete some, and close the quiz rooms "
            "that used them."
        )
        raise over_limit(message, settings.PLAYER_MEDIA_BYTES)
    if total_size(Media.objects.all()) + size > settings.SITE_MEDIA_BYTES:
        message = _("This site’s %(max)s for pictures and clips are used up. Tell its operator.")
        raise over_limit(message, settings.SITE_MEDIA_BYTES)


def byte_rate(size: int) -> Rate:
    """One bucket for all sizes: a use of `size` bytes takes that share of a day to come back."""
    per_day = settings.STORED_BYTES_PER_DAY
    return Rate("stored bytes", per_day // size, DAY * size / per_day)


def charge_address(address: str, size: int) -> None:
    if (
        size
        and not is_unlimited(address)
        and (wait := byte_rate(size).spend(address_group(address)))
    ):
        raise rate_limited(_("Too much was uploaded from your network."), wait)


def refund_address(address: str, size: int) -> None:
    if size > 0:
        byte_rate(size).refund(address_group(address))


def describe_usage(player: Player) -> str:
    used = total_size(Media.objects.filter(uploader__uid=player.uid))
    sizes = {"used": megabytes(used), "max": megabytes(settings.PLAYER_MEDIA_BYTES)}
    return _("Your pictures and clips take %(used)s of %(max)s.") % sizes
