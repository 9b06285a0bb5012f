"""The comparison's search, statistics and report, on made-up figures."""

from xml.etree import ElementTree

import pytest

from bench.__main__ import make_parser
from bench.compare import report, runner
from bench.compare.results import Results, ScenarioResult, evaluate, summarize
from bench.compare.scenarios import SCENARIOS, Target
from bench.harness.stats import LOWER_BOUND
from bench.loads import capacity
from bench.loads.capacity import MAX_THROUGHPUT

MAX_RATE = 960_000
GOOD = {"lost": 0, "delay p99, ms": 20, "generator lag p99, ms": 1}
SLOW = {"delay p99, ms": 100}


async def search(limit, beyond=SLOW, start=120_000, step=capacity.MAX_STEP):
    async def run_trial(rate):
        return GOOD if rate <= limit else GOOD | beyond

    return await capacity.search(run_trial, start, step, MAX_RATE)


@pytest.mark.parametrize("limit", [30_000, 119_000, 120_000, 333_000, 900_000])
@pytest.mark.parametrize("beyond", [SLOW, {"lost": 1}, {"out of order": 1}, {"sockets closed": 1}])
async def test_the_search_ends_just_under_a_servers_limit(limit, beyond):
    found = await search(limit, beyond)
    assert limit / capacity.PRECISION <= found[MAX_THROUGHPUT] <= limit
    assert not found[LOWER_BOUND]


@pytest.mark.parametrize("earlier", [100_000, 200_000, 400_000])
async def test_a_search_is_not_tied_to_the_earlier_result(earlier):
    found = await search(200_000, start=earlier, step=1.05)
    assert 200_000 / capacity.PRECISION <= found[MAX_THROUGHPUT] <= 200_000


@pytest.mark.parametrize("lag", [30, 500])
async def test_a_limit_that_the_generator_set_is_a_lower_bound(lag):
    found = await search(300_000, SLOW | {"generator lag p99, ms": lag})
    assert found[LOWER_BOUND]
    assert found[MAX_THROUGHPUT] <= 300_000


async def test_a_busy_generator_that_keeps_its_schedule_is_not_the_limit():
    found = await search(300_000, SLOW | {"generator CPU, % of a core": 100})
    assert not found[LOWER_BOUND]


async def test_the_search_stops_at_the_limit_on_a_sockets_rate():
    found = await search(10 * MAX_RATE)
    assert (found[MAX_THROUGHPUT], found[LOWER_BOUND]) == (MAX_RATE, 1)


async def test_a_server_that_holds_nothing_gets_no_figure():
    with pytest.raises(RuntimeError, match="No rate held"):
        await search(0)


def runs(*values, **others):
    return [{MAX_THROUGHPUT: value, **others} for value in values]


BOUND = {LOWER_BOUND: 1}


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (runs(1, 200, 210), runs(100, 100, 900), "met"),
        (runs(190, 199, 900), runs(100), "missed"),
        (runs(200, **BOUND), runs(100), "met"),
        (runs(199, **BOUND), runs(100), "unproven"),
        (runs(900), runs(100, **BOUND), "unproven"),
        (runs(900), [{}], "unproven"),
        (runs(900, lost=1), runs(100), "missed"),
        ([*runs(900, 900), {}], runs(100), "missed"),
    ],
)
def test_a_target_is_met_only_on_valid_runs(ours, theirs, verdict):
    twice_colyseus = Target(MAX_THROUGHPUT, "", "colyseus", factor=2, at_least=True)
    assert evaluate(twice_colyseus, {"gamesite": ours, "colyseus": theirs}) == verdict


@pytest.mark.parametrize(("delay", "verdict"), [(1.4, "met"), (1.6, "missed")])
def test_a_delay_may_exceed_the_peers_by_its_margin(delay, verdict):
    [target] = SCENARIOS["quiet"].targets
    measured = {"gamesite": [{target.metric: delay}], "colyseus": [{target.metric: 0.5}]}
    assert evaluate(target, measured) == verdict


def test_a_cell_shows_the_median_and_the_spread():
    summary = summarize(runs(512_345, 498_765, 700_000, **BOUND), MAX_THROUGHPUT)
    assert report.format_cell(summary) == "512,000 (499,000–700,000) †"


def test_scenarios_measured_separately_end_up_in_one_page(tmp_path, monkeypatch):
    page, commands = tmp_path / "performance.md", []
    page.write_text(f"Before\n{report.BEGIN}\nStale\n{report.END}\nAfter\n")
    monkeypatch.setattr(runner, "DOCS_PAGE", page)
    throughput = {"gamesite": 500_000, "daphne": 400_000, "colyseus": 125_000, "tutorial": 1000}
    throughput["bun"] = 250_000

    def run_load(arguments):
        commands.append(options := make_parser().parse_args(arguments))
        if options.load == "busy-quiz":
            return {"buzz to screen p99, ms": 120}
        return {MAX_THROUGHPUT: throughput[options.server]}

    for scenario in "capacity", "quiz":
        command = f"compare --only {scenario} --repeats 2 --write --results {tmp_path}/results.json"
        runner.compare(make_parser().parse_args(command.split()), run_load)

    servers = [each.server for each in commands[:9]]
    assert servers[6:] == servers[2::-1]
    assert commands[-1].deliveries == 250_000
    text = page.read_text("utf-8")
    assert (text[:6], text[-6:], "Stale" in text) == ("Before", "After\n", False)
    assert (
        "| 500,000 | 250,000 | 125,000 | 7 times Colyseus: **missed** (4 times); 2 times Bun |"
    ) in text
    assert "| 400,000 | failed | 1,000 |" in text
    assert "| 120 |  |  | under 50: **missed** |" in text
    assert "| 10,000 idle sockets | not measured |" in text
    bars = ElementTree.parse(tmp_path / report.CHART).findall("{*}rect")[1:]
    assert [float(bar.get("width")) for bar in bars] == [360, 288, 180, 90, 0.7]


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_every_scenario_names_existing_loads_and_runs_its_targets_peers(scenario):
    for server, load in scenario.loads.items():
        options = make_parser().parse_args(runner.load_arguments(load, server))
        assert getattr(options, "server", "gamesite") == server
    assert {target.peer or "gamesite" for target in scenario.targets} <= set(scenario.loads)


def test_the_manual_has_a_place_for_the_results():
    results = Results(scenarios={"idle": ScenarioResult("on a test machine.", {"gamesite": [{}]})})
    assert "on a test machine." in report.with_results(runner.DOCS_PAGE.read_text("utf-8"), results)
