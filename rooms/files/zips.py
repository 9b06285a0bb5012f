"""This needs no settings, so that a child process can use it."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile


def read_entry(archive: ZipFile, path: str) -> bytes:
    """Unpacks no more than the entry's stated size. zipfile cannot bound other methods so."""
    entry = archive.getinfo(path)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise NotImplementedError(entry.compress_type)
    with archive.open(entry) as file:
        return file.read(entry.file_size)
