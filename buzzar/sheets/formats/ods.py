"""An ods file stores each cell's text as it is shown, so no number format is needed."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from buzzar.sheets.table import MAX_COLUMNS, Cell, Merge, Sheet, SheetError, SizeCheck

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
SPACING = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


def read_ods(content: bytes) -> list[Sheet]:
    document = fromstring(content)
    hidden_styles = {
        style.get(f"{STYLE}name")
        for style in document.iterfind(f".//{STYLE}table-properties[@{TABLE}display='false']/..")
    }
    size = SizeCheck()
    sheets = []
    for table in document.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        is_hidden = table.get(f"{TABLE}style-name") in hidden_styles
        sheet = Sheet(table.get(f"{TABLE}name", ""), is_hidden=is_hidden)
        sheet.rows = size.collect(rows(table, sheet.merges))
        sheets.append(sheet)
    return sheets


def rows(table: Element, merges: list[Merge]) -> Iterator[tuple[int, list[Cell]]]:
    """Ordinary files end in a million repeated empty rows, so only filled ones are repeated."""
    number = 1
    for row in table.iter(f"{TABLE}table-row"):
        cells: list[Cell] = []
        width = 0
        for element in row:
            count = repeats(element, "columns")
            if (cell := shown(element))[0]:
                if width + count > MAX_COLUMNS:
                    raise SheetError("far_cell", number)
                cells += [("", None)] * (width - len(cells)) + [cell] * count
                if (span := int(element.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    merges += [(number, width + at, number + span - 1) for at in range(count)]
            width += count
        count = repeats(row, "rows")
        if cells:
            yield from ((each, cells) for each in range(number, number + count))
        number += count


def repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}-repeated", 1)))


def shown(cell: Element) -> Cell:
    text = "\n".join(map(inner_text, cell.findall(f"{TEXT}p"))).strip()
    stored = (cell.get(OFFICE + each) for each in ("value", "boolean-value", "date-value"))
    value = cell.get(f"{OFFICE}value")
    # Scripts may write a value without its text.
    text = text or next(filter(None, stored), "").removesuffix(".0")
    return text, float(value) if value else None


def inner_text(element: Element) -> str:
    inside = (SPACING.get(child.tag, inner_text(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inside)
