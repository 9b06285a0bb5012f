import pytest

from rooms.scores.chart import BARS, Chart
from rooms.scores.history import personal_bests
from rooms.views.lobby import ROOMS_PER_PAGE
from tests.support.accounts import Browser, score


@pytest.mark.django_db
def test_a_personal_best_counts_unranked_scores_but_not_voided_ones():
    ada = Browser().named("Ada")
    score(ada.player, 4), score(ada.player, 8, ranked=False), score(ada.player, 99, voided=True)
    score("Bo", 6)
    [best] = personal_bests(ada.player)
    assert (best.points, best.played, best.entry.rank) == (8, 2, 2)
    page = ada.get("/me").text
    assert "oldest first: 4, 8. Your best is 8." in page
    assert ">Voided<" in page


@pytest.mark.django_db
def test_history_is_paged_and_the_chart_remembers_an_older_best():
    ada = Browser().named("Ada")
    player = ada.player
    for points in [500, *range(1, BARS + 1)]:
        score(player, points)
    assert ada.get("/me").context["page"][0].points == BARS
    assert [each.points for each in ada.get("/me?page=3").context["page"]] == [500]
    chart = personal_bests(player)[0].chart
    assert (chart.points, chart.bests) == (list(range(1, BARS + 1)), [500] * BARS)


def test_bars_rise_and_fall_from_zero_under_a_line_that_only_rises():
    chart = Chart([2, -2, 8], None)
    assert chart.bars() == "M1 80.0V60.0h8V80.0zM11 80.0V100.0h8V80.0zM21 80.0V0.0h8V80.0z"
    assert chart.best_line() == "M0 60.0h10V60.0h10V0.0h10"
    assert Chart([0], None).best_line() == "M0 100.0h10"


@pytest.mark.django_db
def test_the_last_page_of_your_rooms_has_a_way_back():
    ada = Browser()
    for _ in range(ROOMS_PER_PAGE + 1):
        ada.post("/new/relay", {"name": "Den", "visibility": "public"})
    last = ada.get("/me?rooms=2").text
    assert ('href="?rooms=1#your-rooms"' in last, "Older rooms" in last) == (True, False)
