// What is happening at the party now. Phones and the big screen show the same scenes.

import { byId, el, icon, keyed, refill, show, write } from "../rooms/dom.js";
import { avatarOf } from "../rooms/members.js";
import { formatList, formatNumber, gettext, ngettext } from "../rooms/text.js";
import { Countdown } from "./countdown.js";
import { gameCard, pictureOf, titleOf } from "./games.js";
import { destination } from "./view.js";

/**
 * @import { Member, MemberList } from "../rooms/members.js"
 * @import { Party } from "./view.js"
 * @typedef {{name: string, eyebrow: string, title: string, detail: string, art?: (Element | undefined)[]}} Scene
 */

const CONFETTI = 36;
const MAX_NAMED = 3;
const MAX_FACES = 8;

export class Stage {
  #list;
  #send;
  #countdown = new Countdown(byId("stage-timer"));

  /**
   * @param {MemberList} list
   * @param {(command: object) => void} [send] A big screen has no controls.
   */
  constructor(list, send) {
    this.#list = list;
    this.#send = send;
    for (let index = 0; index < CONFETTI; index++) {
      const piece = byId("confetti").appendChild(el("span"));
      piece.style.setProperty("--x", String((index + Math.random()) / CONFETTI));
      piece.style.setProperty("--chance", String(Math.random()));
    }
  }

  /** @param {Party} party Just received, so that its seconds are current. */
  setTimer({ seconds_left: seconds, vote, queue }) {
    const game = titleOf(queue[0]?.game ?? "");
    this.#countdown.show(seconds, (count) =>
      vote
        ? ngettext("%(count)s second left", "%(count)s seconds left", count)
        : ngettext("%(game)s starts in %(count)s second", "%(game)s starts in %(count)s seconds", count, { game }),
    );
  }

  /** @param {Party} party */
  render(party) {
    const { name, eyebrow, title, detail, art = [] } = this.#scene(party);
    byId("party-stage").dataset.scene = name;
    write("stage-eyebrow", eyebrow);
    write("stage-title", title);
    write("stage-detail", detail);
    refill(byId("stage-art"), art.flatMap((each) => each ?? []));
    show("stage-invite", name === "welcome");
    fill("ballot", this.#ballot(party));
    fill("party-podium", name === "podium" ? this.#podium(party) : []);
    fill("queue", name === "podium" || name === "vote" ? [] : this.#queue(party));
  }

  /** @type {(party: Party) => Scene} */
  #scene(party) {
    const { current, vote, last } = party;
    if (current) {
      const [detail, art] = [this.#duringGame(party), [pictureOf(current.game)]];
      return { name: "game", eyebrow: gettext("Now playing"), title: titleOf(current.game), detail, art };
    }
    if (vote) {
      const detail = gettext("The game with the most votes is next.");
      return { name: "vote", eyebrow: gettext("Vote"), title: gettext("What shall we play?"), detail };
    }
    if (party.shows_podium) {
      const winners = this.#members(party.standings.filter(({ place, points }) => place === 1 && points).map(({ id }) => id));
      const title = winnersText(winners, gettext("What a night!"));
      const detail = ngettext("After %(count)s game", "After %(count)s games", party.games_played);
      return { name: "podium", eyebrow: gettext("The evening’s result"), title, detail };
    }
    const detail = party.seconds_left === null ? this.#whoPicks(party) : "";
    if (!last) {
      const eyebrow = ngettext("%(count)s player is here", "%(count)s players are here", party.standings.length);
      const art = this.#members(party.standings.map(({ id }) => id)).slice(-MAX_FACES).map(avatarOf);
      return { name: "welcome", eyebrow, title: gettext("Let’s get everybody in!"), detail, art };
    }
    const winners = this.#members(last.winners);
    const hasResult = last.winners.length > 0;
    const title = winnersText(winners, hasResult ? gettext("That was a good game!") : gettext("No points this time"));
    const art = winners.length ? winners.slice(0, MAX_FACES).map(avatarOf) : [pictureOf(last.game)];
    return { name: winners.length ? "winner" : "break", eyebrow: titleOf(last.game), title, detail, art };
  }

  /** @param {Party} party */
  #duringGame(party) {
    const { you } = this.#list;
    if (!you) return gettext("Play on your own screen.");
    const place = destination(party, you);
    if (place) return place.watches ? gettext("There is no free seat, so you watch this one.") : gettext("Here we go!");
    if (party.current?.stepped_out.includes(you)) return gettext("You have stepped out. You will be in the next game.");
    const hasPlayed = party.current?.rooms.some(({ players }) => players.includes(you));
    return hasPlayed ? gettext("Waiting for the other rooms to finish.") : gettext("There is no free seat. You will be in the next game.");
  }

  /** @param {Party} party */
  #whoPicks({ leader }) {
    if (leader === this.#list.you) return gettext("You lead the party. Pick a game, or call a vote.");
    const name = this.#list.members.get(leader)?.name;
    return name ? gettext("%(name)s picks the next game.", { name }) : "";
  }

  /** @param {Party} party */
  #ballot({ vote }) {
    return (vote?.games ?? []).map((game) => {
      const voters = this.#members(Object.keys(vote?.ballots ?? {}).filter((id) => vote?.ballots[id] === game));
      const count = ngettext("%(count)s vote", "%(count)s votes", voters.length);
      const note = el("span", { className: "voters" }, ...voters.slice(0, MAX_NAMED).map(avatarOf), count);
      const onclick = () => this.#send?.({ type: "ballot", vote: vote?.id, game });
      const card = gameCard(game, { onclick, disabled: !this.#send }, note);
      card.setAttribute("aria-pressed", String(voters.some(({ id }) => id === this.#list.you)));
      return keyed(game, el("li", {}, card));
    });
  }

  /** @param {Party} party */
  #queue({ queue, leader }) {
    return queue.map(({ id, game }) => {
      const ariaLabel = gettext("Take %(game)s out of the queue", { game: titleOf(game) });
      const onclick = () => this.#send?.({ type: "dequeue", pick: id });
      const remove = leader === this.#list.you && el("button", { className: "icon-button", ariaLabel, onclick }, icon("cross"));
      return keyed(id, el("li", {}, pictureOf(game), titleOf(game), remove));
    });
  }

  /** @param {Party} party */
  #podium({ standings }) {
    return [1, 2, 3].flatMap((step) => {
      const tied = standings.filter(({ place, points }) => place === step && points);
      const members = this.#members(tied.map(({ id }) => id));
      if (!members.length) return [];
      const names = members.length > MAX_NAMED
        ? [ngettext("%(count)s player", "%(count)s players", members.length)]
        : members.map(({ name }) => name);
      const block = el("div", { className: "block" }, el("strong", {}, formatNumber(step)), ngettext("%(count)s point", "%(count)s points", tied[0].points));
      const faces = el("div", { className: "faces" }, ...members.slice(0, MAX_FACES).map(avatarOf));
      return [keyed(step, el("li", { className: `step-${step}` }, faces, ...names.map((name) => el("bdi", {}, name)), block))];
    });
  }

  /** @param {string[]} ids */
  #members(ids) {
    return ids.flatMap((id) => this.#list.members.get(id) ?? []);
  }
}

/** @type {(id: string, rows: HTMLElement[]) => void} */
function fill(id, rows) {
  refill(byId(id), rows);
  show(id, rows.length);
}

/** @type {(winners: Member[], otherwise: string) => string} */
function winnersText(winners, otherwise) {
  if (!winners.length) return otherwise;
  if (winners.length === 1) return gettext("%(name)s wins!", { name: winners[0].name });
  if (winners.length <= MAX_NAMED) return gettext("%(names)s win!", { names: formatList(winners.map(({ name }) => name)) });
  return ngettext("%(count)s player wins!", "%(count)s players win!", winners.length);
}
