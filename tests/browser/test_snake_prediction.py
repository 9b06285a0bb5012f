"""The page's prediction, against a scripted server on a clock of the test's own."""

import pytest

# Steps of 150 ms and 50 ms each way. The snake starts at (5, 5) heading east.
PLAY = """async ({keys, until, late, wall}) => {
  const {Board} = await import("/static/snake/board.js");
  const {Prediction} = await import("/static/snake/prediction.js");
  const board = new Board(), prediction = new Prediction(board);
  let dots = [[5, 5], [4, 5], [3, 5]], heading = "east", step = 0;
  board.stepMs = 150;
  board.reset(40, 30);
  board.load([{type: "snake", id: 1, dots}, {type: "wall", id: 2, dots: wall}]);
  board.ownId = 1;
  prediction.start(0);
  prediction.onHeartbeat(0, 50 / 150, 100);
  const turns = [], mail = new Map(), shown = [], real = [String(dots[0])], faced = [];
  for (let now = 0; now <= until; now += 10) {
    if (now && now % 150 === 0 && !wall.length) {
      step += 1;
      if (turns[0]?.arrives < now && turns[0].step <= step) heading = turns.shift().direction;
      dots = [board.neighbour(dots[0], heading), ...dots.slice(0, 2)];
      real.push(String(dots[0]));
      mail.set(now + 50, [step, dots]);
    }
    if (mail.has(now)) {
      board.apply({type: "update", payload: {type: "snake", id: 1, dots: mail.get(now)[1]}});
      prediction.confirm(mail.get(now)[0], now);
    }
    const turn = keys[now] && prediction.turn(keys[now], now);
    if (turn) turns.push({...turn, arrives: now + 50 + late});
    if (keys[now]) faced.push(turn && board.facing);
    prediction.update(now);
    const head = String(board.predictedSnake.track[0]);
    if (head !== shown.at(-1)) shown.push(head);
  }
  return {shown, real, faced};
}"""


@pytest.fixture
async def play(visit):
    page = await visit("/join")

    def run(keys, until=1200, late=0, wall=()):
        keys = {str(moment): direction for moment, direction in keys.items()}
        return page.evaluate(PLAY, {"keys": keys, "until": until, "late": late, "wall": list(wall)})

    return run


async def test_turns_show_at_once_and_are_made_where_they_were_shown(play):
    for start in range(300, 450, 10):
        seen = await play({start: "south", start + 20: "west", start + 400: "east"})
        first, second, reversal = seen["faced"]
        # The second shows as soon as the first is made, which can be between the keys.
        assert (first, reversal) == ("south", None)
        assert second in ("south", "west")
        assert seen["shown"] == seen["real"]


async def test_a_turn_that_came_late_is_corrected_and_not_lost(play):
    seen = await play({360: "south"}, late=150)
    assert ("7,6" in seen["shown"], "7,6" in seen["real"]) == (True, False)
    assert seen["shown"][-3:] == seen["real"][-3:] == ["8,8", "8,9", "8,10"]


async def test_without_news_it_goes_only_a_little_ahead_and_never_into_a_wall(play):
    assert (await play({}, wall=[[20, 20]]))["shown"][-1] == "8,5"
    assert (await play({}, wall=[[7, 5]]))["shown"][-1] == "6,5"
