"""Adding, updating and removing a game."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.catalogue import options
from rooms.catalogue.models import Release, ReleaseFile
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.package import Package
from rooms.games import built_in_games
from rooms.lifecycle import end_rooms, swept
from rooms.models import Game, Server
from rooms.moderation.policy import policy_changed

# Rooms wait while a transaction writes, so a large game is stored in many.
BATCH_BYTES = 2 * 1024 * 1024
# Longer than storing a game takes, and than a worker takes to hear of an update.
KEEP_UNUSED = timedelta(minutes=30)


class Added(NamedTuple):
    release: Release
    outcome: Literal["added", "updated", "unchanged"]
    warnings: list[str]

    @property
    def message(self) -> str:
        messages = {
            "added": _("Added %(game)s."),
            "updated": _("Updated to %(game)s. Rooms that are open keep their version."),
            "unchanged": _("The site has %(game)s already, with the same files."),
        }
        return messages[self.outcome] % {"game": self.release}


def add_game(package: Package) -> Added:
    """Not in a transaction. Nobody sees the game until it is whole. Raises BadGameError."""
    manifest, digest = package.manifest, package.digest()
    if manifest.slug in [game.slug for game in built_in_games()]:
        message = _("A built-in game has the slug “%(slug)s”. Set another in gamesite.json.")
        raise BadGameError(message, {"slug": manifest.slug})
    game = Game.objects.get_or_create(
        kind=manifest.slug, catalogued=True, defaults={"name": manifest.name}
    )[0]
    warnings = list(warnings_about(package, game))
    if same := game.releases.filter(is_current=True, digest=digest).first():
        return Added(same, "unchanged", warnings)
    release = Release.objects.create(
        game=game,
        version=manifest.version,
        description=manifest.description,
        picture=manifest.picture,
        min_players=manifest.players.min,
        max_players=manifest.players.max,
        has_chat=manifest.chat,
        open_to_watchers=manifest.watchers,
        address=package.address,
        digest=digest,
        size=sum(map(len, package.files.values())),
    )
    store_files(release, package.files)
    with transaction.atomic():
        # This also locks the row, so that two updates take turns.
        game.name = manifest.name
        game.save(update_fields=["name"])
        had_one = retire_current(game)
        release.is_current = True
        release.save(update_fields=["is_current"])
        policy_changed()
    return Added(release, "updated" if had_one else "added", warnings)


def warnings_about(package: Package, game: Game) -> Iterator[str]:
    if not game.enabled:
        yield _("This game is switched off. Switch it on under Games in the admin.")
    if not package.allows_any_origin:
        yield _(
            "Its server does not send “Access-Control-Allow-Origin: *”, so in the frame the game "
            "cannot load its own module scripts, fonts or data."
        )
    if package.full_import:
        yield _(
            "The game seems to import %(address)s, which may fail for its players. Copy that file "
            "into its folder, and import it by a relative path. The library is ./gamesite.js."
        ) % {"address": package.full_import}


def store_files(release: Release, files: dict[str, bytes]) -> None:
    batch, size = [], 0
    for path, data in files.items():
        batch.append(ReleaseFile(release=release, path=path, size=len(data), data=data))
        if (size := size + len(data)) >= BATCH_BYTES:
            ReleaseFile.objects.bulk_create(batch)
            batch, size = [], 0
    ReleaseFile.objects.bulk_create(batch)


def retire_current(game: Game) -> int:
    return game.releases.filter(is_current=True).update(is_current=False, changed_at=timezone.now())


@transaction.atomic
def remove_game(game: Game) -> None:
    """Closes its rooms and deletes its files. Players keep their scores, so its row stays."""
    end_rooms(game.servers.all())
    game.releases.all().delete()
    policy_changed()


@receiver(swept)
def delete_unused_releases(**kwargs: Any) -> None:
    old = Release.objects.filter(is_current=False, changed_at__lt=timezone.now() - KEEP_UNUSED)
    for release in old:
        rooms = Server.objects.filter(game=release.game_id, ended_at=None)
        if not rooms.filter(**{f"options__{options.RELEASE}": release.key}).exists():
            release.delete()
