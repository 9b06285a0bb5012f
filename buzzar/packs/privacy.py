from django.utils.translation import gettext as _

from buzzar.packs.media.cleanup import KEEP_UNUSED
from buzzar.packs.models import Media, MediaFile, Pack, RoomPack
from rooms.stored_data import BrowserData, Entry, StoredData, with_duration


def entries() -> list[Entry]:
    return [
        StoredData(
            _("Quiz packs"),
            _(
                "The questions that you write, and the pictures and clips that you upload, with "
                "their file names. Moderators can see them."
            ),
            with_duration(
                _(
                    "Until you delete them or your data. Copies that others took stay, and a room "
                    "keeps its copy until it ends. A file that nothing uses is kept: %(time)s."
                ),
                KEEP_UNUSED,
            ),
            (Pack, RoomPack, Media, MediaFile),
        ),
        BrowserData(_("If you edit a quiz pack: your changes, until the server has them.")),
    ]
