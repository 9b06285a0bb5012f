"""The results as Markdown and as a chart."""

import math
import re

from bench.compare.results import Measured, Results, Summary, judge, summarize
from bench.compare.rows import ROWS, Target
from bench.harness.compared_servers import COMPARED, CONTENDERS, OURS
from bench.loads.capacity import MOST

BEGIN, END = "<!-- results: written by `bench compare --write` -->", "<!-- end of results -->"
CHART = "performance.svg"
CHART_TITLE = "Relay, 20 rooms of 16: the most deliveries a second"
CHART_STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.page { fill: #fff } .ours { fill: #6d4aff } .peer { fill: #848d97 } path { stroke: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #9d86ff } path { stroke: #e6edf3 }
}
"""
UNDERSTATED = "†: the generator, a hypervisor or the limit on a socket's rate held a run back."
FAULTY = "‡: a run broke off, lost messages or closed sockets."


def number(value: float) -> str:
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def cell(summary: Summary) -> str:
    if math.isnan(summary.median):
        return "failed"
    text, least, most = map(number, (summary.median, summary.least, summary.most))
    spread = f" ({least}–{most})" if least != most else ""
    return text + spread + " †" * summary.understated + " ‡" * summary.faulty


def outcome(target: Target, measured: Measured) -> str:
    verdict = f"{target.words}: **{judge(target, measured.runs)}**"
    if target.peer and not target.plus:
        ours = summarize(measured.runs["gamesite"], target.figure).median
        if (theirs := summarize(measured.runs[target.peer], target.figure).median) > 0 and ours > 0:
            return f"{verdict} ({number(ours / theirs)} times)"
    return verdict


def table(results: Results) -> str:
    servers = [*OURS, *(server for server in COMPARED if server not in OURS)]
    lines = [["Load", "Figure", *(CONTENDERS[server].title for server in servers), "Target"]]
    lines.append(["---"] * len(lines[0]))
    for name, row in ROWS.items():
        if not (measured := results.rows.get(name)):
            lines.append([row.title, "not measured", *[""] * len(servers), ""])
            continue
        for figure in dict.fromkeys([*(target.figure for target in row.targets), *row.beside]):
            targets = [target for target in row.targets if target.figure == figure]
            is_compared = figure in row.beside or any(target.peer for target in targets)
            shown = measured.runs if is_compared else ["gamesite"]
            cells = {server: cell(summarize(measured.runs[server], figure)) for server in shown}
            outcomes = "; ".join(outcome(target, measured) for target in targets)
            lines.append([row.title, figure, *(cells.get(each, "") for each in servers), outcomes])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(results: Results) -> str:
    grid = table(results)
    settings: dict[str, list[str]] = {}
    for name, measured in results.rows.items():
        repeats = len(measured.runs["gamesite"])
        words = f"The median of {repeats} (least–most)" if repeats > 1 else "One run"
        settings.setdefault(f"{words}, {measured.setting}", []).append(f"`{name}`")
    notes = [note for note in (UNDERSTATED, FAULTY) if note[0] in grid]
    notes += [
        setting if len(settings) == 1 else f"{', '.join(names)}: {setting}"
        for setting, names in settings.items()
    ]
    return "\n\n".join([grid, *notes])


def with_results(page: str, results: Results) -> str:
    picture = f"![{CHART_TITLE}]({CHART})\n\n" if "capacity" in results.rows else ""
    section = f"{BEGIN}\n\n{picture}{markdown(results)}\n\n{END}"
    marked = f"{re.escape(BEGIN)}.*{re.escape(END)}"
    page, count = re.subn(marked, lambda _: section, page, flags=re.DOTALL)
    if not count:
        raise ValueError(f"The page has no section from {BEGIN} to {END}.")
    return page


def chart(capacity: Measured) -> str:
    """A bar for each median, and a line from the least to the most."""
    summaries = {server: summarize(runs, MOST) for server, runs in capacity.runs.items()}
    bars = [(server, each) for server, each in summaries.items() if not math.isnan(each.median)]
    bars.sort(key=lambda bar: -bar[1].median)
    left, scale = 220, 360 / max((each.most for _, each in bars), default=1)
    height = 56 + 32 * len(bars)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" width="720">',
        f"<style>{CHART_STYLE}</style>",
        f'<rect class="page" width="720" height="{height}" rx="8"/>',
        f'<text x="16" y="28" style="font-weight: 600">{CHART_TITLE}</text>',
    ]
    for index, (server, each) in enumerate(bars):
        y, kind = 58 + 32 * index, "ours" if server in OURS else "peer"
        least, most = left + scale * each.least, left + scale * each.most
        title = CONTENDERS[server].title
        label = "at least " * each.understated + number(each.median)
        shapes += [
            f'<text x="{left - 10}" y="{y + 5}" text-anchor="end">{title}</text>',
            f'<rect class="{kind}" x="{left}" y="{y - 10}" height="20"'
            f' width="{scale * each.median:.1f}"/>',
            f'<path d="M{least:.1f} {y - 4}v8m0 -4H{most:.1f}m0 -4v8" fill="none"/>',
            f'<text x="{most + 8:.1f}" y="{y + 5}">{label}</text>',
        ]
    return "\n".join([*shapes, "</svg>\n"])
