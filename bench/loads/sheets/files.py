"""Ordinary sheets of any length, and small files that ask for much work."""

import csv
import struct
import zlib
from collections.abc import Callable, Mapping
from io import BytesIO, StringIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
import xlwt
from PIL import Image

MIB = 2**20
HEADER = ["Round", "Question", "A", "B", "C", "D", "Answer", "Seconds", "Explanation"]
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
XLSX_NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
ODS_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)
ODS_CELL = "<table:table-cell{}><text:p>{}</text:p></table:table-cell>"

Rows = list[list[str]]


def quiz_rows(count: int) -> Rows:
    return [HEADER] + [
        [
            f"Round {number // 50 + 1}",
            f"Which of these, in the opinion of most, is the answer to question {number}?",
            *(f"Möglichkeit {number}{letter}" for letter in "abcd"),
            "ABCD"[number % 4],
            "20",
            f"A sentence that explains answer {number}.",
        ]
        for number in range(count)
    ]


def zipped(parts: Mapping[str, bytes | str]) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def as_csv(rows: Rows) -> bytes:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().encode("cp1252")


def as_xlsx(rows: Rows, far_cell: str = "") -> bytes:
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if far_cell:
            sheet.write(far_cell, "x")
    return file.getvalue()


def as_xls(rows: Rows) -> bytes:
    sheet = (book := xlwt.Workbook()).add_sheet("Quiz")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(file := BytesIO())
    return file.getvalue()


def ods_file(rows_xml: str, doctype: str = "") -> bytes:
    content = (
        f"{doctype}<office:document-content {ODS_NAMESPACES}><office:body><office:spreadsheet>"
        f'<table:table table:name="Quiz">{rows_xml}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "content.xml": content})


def as_ods(rows: Rows) -> bytes:
    lines = ("".join(ODS_CELL.format("", escape(cell)) for cell in row) for row in rows)
    return ods_file("".join(f"<table:table-row>{line}</table:table-row>" for line in lines))


WRITERS: dict[str, Callable[[Rows], bytes]] = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "xls": as_xls,
    "ods": as_ods,
}


def xlsx_with(name: str, content: str) -> bytes:
    with ZipFile(BytesIO(as_xlsx(quiz_rows(1)))) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    return zipped(parts | {name: content.encode()})


def xlsx_with_rows(rows_xml: str) -> bytes:
    return xlsx_with(
        SHEET, f"<worksheet {XLSX_NAMESPACE}><sheetData>{rows_xml}</sheetData></worksheet>"
    )


def repeated_ods(rows: int, columns: int) -> bytes:
    cell = ODS_CELL.format(f' table:number-columns-repeated="{columns}"', "x")
    return ods_file(
        f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    )


def entity_ods() -> bytes:
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    row = f"<table:table-row>{ODS_CELL.format('', '&e9;')}</table:table-row>"
    return ods_file(row, f'<!DOCTYPE x [<!ENTITY e0 "ha">{levels}]>')


def looping_xls() -> bytes:
    """Each sector names itself as the next one."""
    data = bytearray(as_xls(quiz_rows(1)))
    (table_sector,) = struct.unpack_from("<i", data, 76)
    struct.pack_into("<128i", data, 512 * (table_sector + 1), *range(128))
    return bytes(data)


HOSTILE_SHEETS: dict[str, Callable[[], bytes]] = {
    "zip bomb": lambda: xlsx_with(SHEET, " " * 200 * MIB),
    "row 1,000,000": lambda: as_xlsx(quiz_rows(1), "A1000000"),
    "column XFD": lambda: as_xlsx(quiz_rows(1), "XFD2"),
    "empty cells in XFD": lambda: xlsx_with_rows(
        "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(1, 10_000))
    ),
    "many shared strings": lambda: xlsx_with(
        STRINGS, f"<sst {XLSX_NAMESPACE}>{'<si><t>a</t></si>' * 500_000}</sst>"
    ),
    "long shared strings": lambda: xlsx_with(
        STRINGS, f"<sst {XLSX_NAMESPACE}>{f'<si><t>{chr(97) * 500_000}</t></si>' * 20}</sst>"
    ),
    "repeated ods rows": lambda: repeated_ods(10**9, 2),
    "repeated ods columns": lambda: repeated_ods(1, 10**9),
    "XML entities": entity_ods,
    "truncated xls": lambda: as_xls(quiz_rows(20))[:3000],
    "looping xls": looping_xls,
    "10 MB of commas": lambda: b"," * 10 * MIB,
    "a million CSV rows": lambda: b"a,b\n" * 10**6,
}


def blank_png(side: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((side // 8 + 1) * side))
    chunks = [chunk(b"IHDR", header), chunk(b"IDAT", pixels), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def picture(kind: str) -> bytes:
    Image.linear_gradient("L").save(file := BytesIO(), kind)
    return file.getvalue()


def oversized_gif() -> bytes:
    data = picture("GIF")
    return data[:6] + struct.pack("<HH", 65535, 65535) + data[10:]


HOSTILE_PICTURES: dict[str, Callable[[], bytes]] = {
    "PNG of 900 megapixels": lambda: blank_png(30_000),
    "PNG of 64 megapixels": lambda: blank_png(8000),
    "GIF of 4 gigapixels": oversized_gif,
    "truncated JPEG": lambda: picture("JPEG")[:600],
}
