from datetime import date, datetime, time, timedelta

import pytest

from bench.loads.sheets import files
from buzzar.sheets import table
from buzzar.sheets.files import read_file
from buzzar.sheets.formats.number_formats import format_moment, format_number
from buzzar.sheets.table import MAX_FILE_BYTES, SheetError
from tests.support.sheets import ods, xls, xlsx


def cells(data, name=""):
    return [row.cells for row in read_file(data, name)[0].rows]


@pytest.mark.parametrize("write", files.WRITERS.values(), ids=files.WRITERS)
def test_each_format_gives_its_cells_whatever_the_file_is_called(write):
    rows = files.quiz_rows(3)
    assert cells(write(rows), "quiz.xls") == rows


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_workbooks_cell_reads_as_it_is_shown(write):
    row = [3, 0.1 + 0.2, (0.5, "0%"), (date(1969, 7, 20), "d mmmm yyyy"), True, (5, '"£"0.00')]
    assert cells(write([row])) == [["3", "0.3", "50%", "20 July 1969", "TRUE", "£5.00"]]


def test_an_ods_cell_reads_as_it_is_shown_without_its_comment():
    comment = "</text:p><office:annotation><text:p>Check</text:p></office:annotation><text:p>"
    row = [
        ("50 %", 'office:value="0.5"'),
        ("", 'table:number-columns-repeated="2"'),
        f"a<text:s/><text:span>b</text:span>{comment}c",
        ("", 'table:number-columns-repeated="16000"'),
    ]
    assert cells(ods([row])) == [["50 %", "", "", "a b\nc"]]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1e-7, "General", "0.0000001"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (6.02e23, "General", "6.02E+23"),
        (-0.001, "0.0", "0.0"),
        (2.5, "0", "3"),
        (7, "000", "007"),
        (0.125, "0.0%", "12.5%"),
        (-5, "#,##0;[Red](#,##0)", "(5)"),
        (-5, "[$€-407]0.00", "-€5.00"),
        (12, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00', "12.00 €"),
        (330, 'General" m"', "330 m"),
        (1.75, "# ?/?", "1 3/4"),
        (0.5, "# ?/8", "4/8"),
        (299792458, "0.00E+00", "3.00E+08"),
        (5551234, "000\\-0000", "555-1234"),
        (2500000, '0.0,,"M"', "2.5M"),
    ],
)
def test_number_formats(value, code, shown):
    assert format_number(value, code) == shown


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (datetime(1989, 11, 9), "mm-dd-yy", "1989-11-09"),
        (datetime(1989, 11, 9), "DD\\.MM\\.YYYY;@", "09.11.1989"),
        (datetime(1989, 10, 3), "[$-407]dddd, d. mmmm", "Dienstag, 3. Oktober"),
        (datetime(1964, 10, 10), 'yyyy"年"m"月"d"日"', "1964年10月10日"),
        (time(13, 5), "h:mm AM/PM", "1:05 PM"),
        (time(0, 3, 59, 400_000), "m:ss.0", "3:59.4"),
        (timedelta(hours=26, minutes=3), "[h]:mm", "26:03"),
    ],
)
def test_date_formats(value, code, shown):
    assert format_moment(value, code) == shown


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Question,Answer\nWhat’s a “fiver” worth?,£5\n", "cp1252"),
        ("Top prize on Millionaire?,£1 million\r\nWhich coin has 12 sides?,£1\r\n", "cp1252"),
        ("Pytanie;Odpowiedź\nKtóre miasto słynie z włókiennictwa?;Łódź\n", "cp1250"),
        ("Otázka;Odpověď\nKterá řeka protéká Prahou?;Vltava\n", "cp1250"),
        ("Вопрос;Ответ\nКакая река самая длинная в Европе?;Волга\n", "cp1251"),
        ("Frage;Antwort\nWelche Stadt ist die größte in Bayern?;München\n", "cp850"),
        ("Pregunta;Respuesta\n¿Qué país está al sur de Francia?;España\n", "cp1252"),
        ("問題,答え\n日本で一番高い山は何ですか,富士山\n", "cp932"),
        ("Question\tRéponse\nOù est le cœur ?\tIci\n", "utf-16"),
        ("Frage,Antwort\nGrößter Fluss?,Rhein\n", "utf-8-sig"),
    ],
)
def test_text_in_any_encoding_and_with_any_delimiter(text, encoding):
    expected = text.replace(";", ",").replace("\t", ",").splitlines()
    assert [",".join(row) for row in cells(text.encode(encoding))] == expected
    assert {len(row) for row in cells(text.encode(encoding))} == {2}


def test_quotes_that_are_part_of_a_pasted_cell_stay():
    pasted = '"Emma" is by whom?\tAusten\n"Two\nlines, ""quoted"""\t12" vinyl\n'
    pasted += "\"Unclosed\tx\na\\b\t'c'\n"
    assert cells(pasted.encode(), "cells.tsv") == [
        ['"Emma" is by whom?', "Austen"],
        ['Two\nlines, "quoted"', '12" vinyl'],
        ['"Unclosed', "x"],
        ["a\\b", "'c'"],
    ]


def test_rows_are_numbered_as_a_spreadsheet_numbers_them():
    sheet = read_file(b'sep=;\r\na;"b\r\nc"\r\n\r\n;\r\nd;e\r\n')[0]
    assert [(row.number, row.cells) for row in sheet.rows] == [(1, ["a", "b\nc"]), (4, ["d", "e"])]


REFUSALS = {
    "column XFD": "far_cell",
    "many shared strings": "too_much",
    "long shared strings": "too_much",
    "repeated ods rows": "far_cell",
    "repeated ods columns": "far_cell",
    "XML entities": "unreadable",
    "truncated xls": "unreadable",
    "looping xls": "unreadable",
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_hostile_file_is_refused(name):
    with pytest.raises(SheetError, match=REFUSALS[name]):
        read_file(files.HOSTILE_SHEETS[name]())


def test_what_is_too_large_or_no_spreadsheet_is_refused():
    for data, code in [
        (bytes(MAX_FILE_BYTES + 1), "file_too_large"),
        (files.xlsx_with(files.SHEET, " " * 20 * files.MIB), "too_much"),
        (files.as_xlsx([], "A10001"), "far_cell"),
        (files.picture("PNG"), "unreadable"),
        (files.zipped({"word/document.xml": "<w/>"}), "unreadable"),
    ]:
        with pytest.raises(SheetError, match=code):
            read_file(data)


@pytest.mark.parametrize("blank", [" ", "\ufeff", "\u200b\xa0"])
def test_a_last_cell_that_shows_nothing_is_no_column(blank):
    rows = table.SizeCheck().collect([(1, [("Question", None), (blank, None)])])
    assert [row.cells for row in rows] == [["Question"]]
