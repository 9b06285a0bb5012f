"""The costly part of an upload, for a child process."""

from buzzar.packs.media.audio import clean_audio
from rooms.files.media import Cause, CleanFile, MediaError
from rooms.files.pictures import clean_picture, is_picture


def clean_file(data: bytes, is_exported: bool = False) -> CleanFile | Cause:
    """Goes by the content, whatever the file's name says."""
    try:
        return clean_picture(data, is_exported) if is_picture(data) else clean_audio(data)
    except MediaError as error:
        return error.cause
