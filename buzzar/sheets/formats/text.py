"""CSV, TSV and pasted cells."""

import csv
import re
from io import StringIO

import chardet

from buzzar.sheets.table import MAX_COLUMNS, MAX_ROW, Sheet, SheetError, SizeCheck

# Of two that fit equally well, the first is less likely to be part of a text.
DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 8000
# A short Windows file's £ would be their ú. Code page 850 stays, and has most of their letters.
RARE_ENCODINGS = ("cp437", "cp860", "cp861", "cp863", "cp865")
# Excel's way to name the delimiter. It does not show the line as a row.
DELIMITER_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*\r?\n')


def read_text(data: bytes, *, is_tsv: bool) -> list[Sheet]:
    encoding = chardet.detect(
        data, max_bytes=len(data) or 1, prefer_superset=True, exclude_encodings=RARE_ENCODINGS
    )["encoding"]
    if not encoding:
        raise SheetError("unreadable")
    text = data.decode(encoding)
    if named := DELIMITER_LINE.match(text):
        text, delimiter = text[named.end() :], named[1]
    else:
        delimiter = "\t" if is_tsv and "\t" in text else sniff_delimiter(text)
    if text.count(delimiter) + text.count("\n") > MAX_ROW * MAX_COLUMNS * 2:
        raise SheetError("too_much")
    lines = StringIO(keep_literal_quotes(text, delimiter), newline="")
    records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = SizeCheck().collect(
        (number, [(cell, None) for cell in cells])
        for number, cells in enumerate(records, 1)
        if any(cells)
    )
    return [Sheet(rows=rows, is_csv=delimiter != "\t")]


def sniff_delimiter(text: str) -> str:
    """CleverCSV's own search would also try apostrophes as quotes, which a quiz is full of."""
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    sample = text[:SAMPLE_CHARACTERS]
    return max(DELIMITERS, key=lambda each: pattern_score(sample, SimpleDialect(each, '"', "")))


def keep_literal_quotes(text: str, delimiter: str) -> str:
    """Spreadsheets copy a cell such as `"Halo" is by whom?` as it is. csv would drop its quotes."""
    if '"' not in text:
        return text
    ends = re.escape(delimiter) + r"\r\n"
    cell = re.compile(rf' *+(?:"(?:[^"]++|"")*+" *+(?![^{ends}])|("[^{ends}]*)|[^{ends}]*)')
    return cell.sub(
        lambda found: '"{}"'.format(found[1].replace('"', '""')) if found[1] else found[0], text
    )
