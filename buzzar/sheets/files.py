"""From a file's bytes to its sheets. A format's library is imported only for a file of its own."""

import warnings
from io import BytesIO
from zipfile import ZipFile

from buzzar.sheets.table import MAX_FILE_BYTES, Sheet, SheetError

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# How much a workbook may grow by unpacking, and how many XML tags it may have. A thousand
# questions need about a tenth of each.
MAX_GROWTH_BYTES = 16 * 2**20
MAX_TAGS = 600_000


def read_file(data: bytes, name: str = "") -> list[Sheet]:
    """The content decides the format, since names are often wrong. Raises SheetError."""
    if len(data) > MAX_FILE_BYTES:
        raise SheetError("file_too_large")
    try:
        # openpyxl warns of each feature that it would not write back.
        with warnings.catch_warnings(action="ignore"):
            return read_any_format(data, name)
    except (SheetError, MemoryError):
        raise
    except Exception as error:  # The libraries raise all kinds for a damaged file.
        raise SheetError("unreadable") from error


def read_any_format(data: bytes, name: str) -> list[Sheet]:
    if data.startswith(XLS_SIGNATURE):
        from buzzar.sheets.formats.xls import read_xls

        return read_xls(data)
    if not data.startswith(ZIP_SIGNATURE):
        from buzzar.sheets.formats.text import read_text

        return read_text(data, is_tsv=name.lower().endswith(".tsv"))
    archive = ZipFile(BytesIO(data))
    check_unpacked_size(archive)
    if "content.xml" in archive.namelist():
        from buzzar.sheets.formats.ods import read_ods

        return read_ods(archive.read("content.xml"))
    from buzzar.sheets.formats.xlsx import read_xlsx

    return read_xlsx(data)


def check_unpacked_size(archive: ZipFile) -> None:
    """zipfile returns no more than an entry's stated size, so that size can be trusted."""
    entries = archive.infolist()
    packed_bytes = archive.start_dir
    if sum(entry.file_size for entry in entries) > packed_bytes + MAX_GROWTH_BYTES:
        raise SheetError("too_much")
    tags = 0
    for entry in entries:
        with archive.open(entry) as file:
            content = file.read(entry.file_size)
        tags += content.count(b"<")
        if tags > MAX_TAGS:
            raise SheetError("too_much")
        # No spreadsheet program declares entities. In a drawing they are usual, and never read.
        if b"<!ENTITY" in content and not entry.filename.endswith(".svg"):
            raise SheetError("unreadable")
