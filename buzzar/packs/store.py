"""Writes packs and rooms' copies. A RefusalError from here has changed nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from buzzar.packs import limits
from buzzar.packs.content import append_rounds, assign_ids, media_ids, without_unfinished
from buzzar.packs.media.cleanup import delete_unused
from buzzar.packs.models import Media, Pack, RoomPack
from buzzar.rules.pack import (
    MAX_QUESTIONS,
    MAX_ROUNDS,
    TITLE_LENGTH,
    VERSION,
    PackContent,
    PackRound,
)
from rooms.exceptions import RefusalError
from rooms.models import Player, Server
from rooms.names import tidy
from rooms.scores.bests import lock_player


def no_such_pack() -> RefusalError:
    message = _("There is no such pack. It was deleted, or it belongs to another player.")
    return RefusalError("no_such_pack", message, 404)


@transaction.atomic
def create_pack(
    owner: Player, content: PackContent, address: str, *, copy_of: Pack | None = None
) -> Pack:
    """`owner` must be saved. Media that is neither theirs nor in `copy_of` is left out."""
    if not lock_player(owner.pk):
        raise no_such_pack()
    limits.check_new_pack(owner, address)
    pack = Pack.objects.create(owner=owner)
    if copy_of:
        pack.media.set(copy_of.media.select_for_update(no_key=True, of=["self"]))
    write_content(pack, content, address)
    return pack


def add_questions(pack: Pack, rounds: list[PackRound], address: str) -> None:
    """A round joins the pack's round of the same name, or else goes at the end."""
    with locked(pack) as current:
        content = current.content
        append_rounds(content, rounds)
        write_content(current, content, address)
    pack.refresh_from_db()


@contextmanager
def locked(pack: Pack) -> Iterator[Pack]:
    """The pack as it is now, in a transaction."""
    with transaction.atomic():
        current = Pack.objects.select_for_update().filter(pk=pack.pk).first()
        if current is None:
            raise no_such_pack()
        yield current


def write_content(pack: Pack, content: PackContent, address: str) -> None:
    """Call it in the transaction that locked or created `pack`."""
    content = validated(content)
    assign_ids(content)
    link_media(pack, content)
    data = msgspec.json.encode(content)
    limits.check_pack_size(pack, len(data), address)
    pack.version, pack.data, pack.size = VERSION, data.decode(), len(data)
    pack.title = tidy(content.title)[:TITLE_LENGTH]
    problems = [question.problem for question in content.questions()]
    pack.question_count, pack.unfinished_count = len(problems), len(problems) - problems.count(None)
    pack.revision += 1
    pack.changed_at = timezone.now()
    pack.save()


def validated(content: PackContent) -> PackContent:
    """A copy. msgspec checks the format's limits only when it decodes."""
    if len(content.rounds) > MAX_ROUNDS or sum(1 for _q in content.questions()) > MAX_QUESTIONS:
        message = _("A pack holds up to %(questions)d questions in %(rounds)d rounds.")
        counts = {"questions": MAX_QUESTIONS, "rounds": MAX_ROUNDS}
        raise RefusalError("over_limit", message % counts, 413)
    try:
        return msgspec.json.decode(msgspec.json.encode(content), type=PackContent)
    except (msgspec.ValidationError, UnicodeError) as error:
        message = _("That is not a valid pack: %(error)s") % {"error": error}
        raise RefusalError("invalid_pack", message) from None


def media_of(player: Player | int) -> QuerySet[Media]:
    """What a player has uploaded, or has or had in a pack."""
    present = Pack.media.through.objects.filter(pack__owner=player).values("media")
    removed = Pack.removed_media.through.objects.filter(pack__owner=player).values("media")
    return Media.objects.filter(Q(uploader=player) | Q(pk__in=present) | Q(pk__in=removed))


def link_media(pack: Pack, content: PackContent) -> None:
    """Makes the pack's references match its content, less any media that its owner cannot use."""
    kinds = dict(pack.media.values_list("pk", "kind"))
    before = set(kinds)
    if added := media_ids(content) - before:
        usable = media_of(pack.owner_id).filter(pk__in=added).select_for_update(no_key=True)
        kinds.update(usable.values_list("pk", "kind"))
    for question in content.questions():
        for kind in ("picture", "audio"):
            if kinds.get(getattr(question, kind)) != kind:
                setattr(question, kind, "")
    after = media_ids(content)
    if after - before:
        limits.check_pack_media(after)
    if after != before:
        pack.media.set(Media.objects.filter(pk__in=after))
        removed = Media.objects.filter(pk__in=before - after)
        removed.update(touched_at=timezone.now(), was_removed=True)
        pack.removed_media.add(*removed)


@transaction.atomic
def delete_packs(packs: QuerySet[Pack]) -> None:
    used = list(Media.objects.filter(packs__in=packs).values_list("pk", flat=True).distinct())
    packs.only("pk").delete()
    delete_unused(Media.objects.filter(pk__in=used))


@transaction.atomic
def delete_media(ids: list[str]) -> None:
    """Also from the questions that have it. A room's question stays, and its file is not found."""
    affected = list(Pack.objects.filter(media__in=ids).values_list("pk", flat=True).distinct())
    Media.objects.filter(pk__in=ids).delete()
    for pack in Pack.objects.filter(pk__in=affected).order_by("pk").select_for_update().iterator(1):
        write_content(pack, pack.content, address="")  # It only shrinks, so nobody is charged.


@transaction.atomic
def copy_to_room(server: Server, content: PackContent) -> PackContent:
    """Stores what the room will play, in place of any earlier copy, and returns it.

    Unfinished questions are left out. The caller has checked who may play `content`.
    """
    content = validated(without_unfinished(content))
    assign_ids(content)
    stored = {"version": VERSION, "data": msgspec.json.encode(content).decode()}
    copy = RoomPack.objects.update_or_create(server=server, defaults=stored)[0]
    copy.media.set(Media.objects.filter(pk__in=media_ids(content)).select_for_update(no_key=True))
    return content


def read_room_pack(server_id: int) -> PackContent | None:
    copy = RoomPack.objects.filter(server=server_id).first()
    return copy.content if copy else None
