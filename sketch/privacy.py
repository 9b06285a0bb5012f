from django.utils.translation import gettext as _

from rooms.stored_data import Entry, StoredData
from sketch.models import PicturePart


def entries() -> list[Entry]:
    return [
        StoredData(
            _("Drawings"),
            _("What you draw in Sketch. Everybody in the room sees it."),
            _("At most until the room ends, or you delete your data."),
            (PicturePart,),
        )
    ]
