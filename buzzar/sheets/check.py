"""`gamesite quiz_check` prints what the import would understand. It needs no site or database."""

import json
import sys
from argparse import ArgumentParser
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.conf import settings

from buzzar.sheets.messages import format_error, format_message
from buzzar.sheets.reader import read_upload
from buzzar.sheets.table import MAX_FILE_BYTES, SheetError

DESCRIPTION = "Prints the questions in a spreadsheet, and exits 1 if it has problems."

Report = dict[str, list[dict[str, Any]]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an xlsx, xls, ods, CSV or TSV file")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def check(data: bytes, name: str) -> tuple[Report, list[str]]:
    """Also returns the notes on what was left out."""
    report: Report = {"questions": [], "problems": []}
    try:
        draft, reading = read_upload(data, name)
    except SheetError as error:
        report["problems"].append({"row": error.row, "message": format_error(error)})
        return report, []
    for entry in reading.entries:
        if question := entry.question:
            report["questions"].append(
                {
                    "round": entry.round,
                    "type": question.type,
                    "text": question.text,
                    "options": question.options,
                    "answers": question.right_answers,
                    "seconds": question.seconds,
                }
            )
        elif problem := entry.problem:
            place = {"sheet": draft.sheets[entry.sheet].name} if len(draft.sheets) > 1 else {}
            message = format_message(problem.code, problem.params | place)
            report["problems"].append({"row": entry.row, "message": message})
    return report, [format_message(note.code, note.params) for note in reading.notes]


def as_text(report: Report) -> str:
    lines = []
    round_name = ""
    for number, question in enumerate(report["questions"], 1):
        if question["round"] != round_name:
            round_name = question["round"]
            lines.append(f"== {round_name} ==")
        seconds = f", {question['seconds']} s" if question["seconds"] else ""
        lines.append(f"{number}. {question['text']} ({question['type']}{seconds})")
        lines += [
            f"   {label}: {' | '.join(question[key])}"
            for label, key in (("Options", "options"), ("Answer", "answers"))
            if question[key]
        ]
    lines += [
        f"Row {problem['row']}: {problem['message']}" if problem["row"] else problem["message"]
        for problem in report["problems"]
    ]
    lines.append(f"Questions: {len(report['questions'])}. Problems: {len(report['problems'])}.")
    return "\n".join(lines)


def run(path: Path, as_json: bool) -> None:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        print(f"gamesite quiz_check: {path}: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    report, notes = check(data, path.name)
    if isinstance(sys.stdout, TextIOWrapper):
        # A Windows pipe has a code page that lacks most letters.
        sys.stdout.reconfigure(encoding="utf-8")
    print(json.dumps(report, ensure_ascii=False) if as_json else as_text(report))
    for note in notes:
        print(note, file=sys.stderr)
    sys.exit(1 if report["problems"] else 0)


def main(arguments: list[str]) -> None:
    parser = ArgumentParser("gamesite quiz_check", description=DESCRIPTION)
    add_arguments(parser)
    options = parser.parse_args(arguments)
    settings.configure(USE_I18N=False)
    run(options.file, options.json)
