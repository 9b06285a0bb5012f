// One match on the page, from N_Setup to N_Result.

import { byId, write } from "../rooms/dom.js";
import { gettext } from "../rooms/text.js";
import { loadLevel, loadTextures } from "./assets.js";
import { Heist } from "./heist.js";
import * as hud from "./hud.js";
import { TICK_MS } from "./level.js";
import { GuardPlacement } from "./placement.js";
import { play } from "./sounds.js";
import { LevelView } from "./view.js";

/** @import {TickClock} from "./clock.js" */
/** @import {Controls} from "./controls.js" */
/** @import {Init, Post, Role, Scene, State} from "./types.js" */

// Input buffering: a knockout that is pressed this much too early still counts.
const KNOCKOUT_BUFFER_MS = 350;

export class Match {
  phase = "Load";
  /** @type {LevelView | null} */
  view = null;
  /** @type {GuardPlacement | null} */
  placing = null;
  /** @type {Heist | null} */
  heist = null;
  #endsAt = 0;
  #count = "";
  #knockoutUntil = 0;
  /** @type {Init | undefined} */
  #draft;

  /**
   * @param {{Level: string, Role?: Role}} setup
   * @param {{send(name: string, body: unknown): void, clock: TickClock, controls: Controls}} page
   * @param {Init} [draft] Where this page had put the guards before it reconnected.
   */
  constructor({ Level, Role }, page, draft) {
    this.#draft = draft;
    this.role = Role ?? null;
    this.page = page;
    page.clock.reset();
    hud.clearMessage();
    this.#load(Level);
  }

  get isSteerable() {
    return Boolean(this.heist && this.role && this.phase !== "Over");
  }

  /** @param {string} key */
  async #load(key) {
    try {
      const [level, textures] = await Promise.all([loadLevel(key), loadTextures()]);
      this.view = new LevelView(byId("board", HTMLCanvasElement), level, textures);
    } catch {
      hud.showMessage(gettext("The level could not be loaded. Reload the page."));
    }
    if (this.role && this.phase === "Load") {
      this.page.send("N_LevelLoad", this.view ? "Success" : "Failed");
    }
    this.#updatePlacement();
  }

  /** @param {{Name: string, Seconds: number}} phase */
  enter({ Name, Seconds }) {
    if (Name === this.phase) this.page.clock.onStall(performance.now()); // Only then is a phase repeated.
    this.phase = Name;
    this.#endsAt = performance.now() + 1000 * Seconds;
    this.#updatePlacement();
  }

  #updatePlacement() {
    const mayPlace = this.role === "Guard" && this.phase === "Prepare";
    if (!mayPlace || !this.view) this.placing = null;
    else this.placing ??= new GuardPlacement(this.view.level, (draft) => this.page.send("N_Draft", draft), this.#draft);
  }

  /** @param {Init} draft The server's copy, which comes after a reload. */
  restoreDraft(draft) {
    if (this.#draft) return;
    [this.#draft, this.placing] = [draft, null];
    this.#updatePlacement();
  }

  submitPosts() {
    if (this.placing && this.phase === "Prepare") this.page.send("N_Init", this.placing.message);
    byId("board").focus({ preventScroll: true });
  }

  /** @param {Init} init */
  verify({ Positions, Directions = [] }) {
    if (this.role !== "Thief") return;
    /** @type {Post[]} */
    this.posts = Positions.map((tile, number) => [tile, Directions[number] ?? "S"]);
    this.page.send("N_Verify", "Accepted"); // The referee has checked them.
  }

  /** @param {State} state */
  onState(state) {
    if (!this.heist && this.view) {
      this.heist = new Heist(this.view.level, this.role, state, {
        clock: this.page.clock,
        send: (order) => this.page.send("N_Update", order),
        onEvent: (event, number = 0) => this.#onEvent(event, number),
      });
      this.heist.showStartingPosts(this.posts ?? []);
      if (this.page.controls.direction) this.steer();
    }
    this.heist?.onState(state);
  }

  end() {
    this.phase = "Over";
    this.placing = null;
    if (this.heist) this.heist.isOver = true;
  }

  /** @param {number} [guard] */
  steer(guard) {
    const { direction, speed } = this.page.controls;
    this.heist?.steer(direction, speed, guard);
  }

  /** @param {number} guard */
  select(guard) {
    if (this.placing?.posts[guard]) this.placing.selected = guard;
    else if (this.role === "Guard" && this.heist?.state.Guards[guard]) this.steer(guard);
  }

  selectNext() {
    const { Guards = [] } = this.heist?.state ?? {};
    const after = (this.heist?.steered ?? 0) + 1;
    const next = [...Guards.slice(after), ...Guards].find(({ Mood }) => Mood !== "Down");
    if (next) this.select(next.Number);
  }

  knockOut() {
    if (this.phase === "Play") this.#knockoutUntil = performance.now() + KNOCKOUT_BUFFER_MS;
  }

  onKnockoutMissed() {
    this.#knockoutUntil = 0;
    hud.showMessage(gettext("Creep up right behind a guard first."));
  }

  throwSmoke() {
    if (this.phase !== "Play" || !this.heist?.state.Smoke) return;
    const Tick = Math.floor(this.page.clock.predictionTick(performance.now())) + 1;
    this.page.send("N_Update", { Smoke: true, Tick });
  }

  /**
   * @param {string} event
   * @param {number} number
   */
  #onEvent(event, number) {
    play(event);
    hud.showEvent(event, this.role, number);
    if (event === "knockout" && this.role === "Guard" && number === this.heist?.steered) {
      this.selectNext();
    }
  }

  /** @param {number} now */
  draw(now) {
    const { view, heist, role, phase } = this;
    if (!view) return;
    if (this.#knockoutUntil && heist?.tryKnockout()) this.#knockoutUntil = 0;
    else if (this.#knockoutUntil && now > this.#knockoutUntil) this.onKnockoutMissed();
    /** @type {Scene} */
    const scene = heist?.scene(now) ?? this.placing?.scene() ?? view.level.initialScene([]);
    view.draw(scene, now);
    const { Items, Seconds } = view.level.data;
    const remaining = (this.#endsAt - now) / 1000;
    const played = ((heist?.state.Tick ?? 0) * TICK_MS) / 1000;
    hud.showClock(phase === "Prepare" ? remaining : Seconds - played);
    write("loot", `${scene.taken.length}/${Items.length}`);
    hud.showAdvice(role, phase, Items.length - scene.taken.length);
    if (role === "Thief") hud.showThiefButtons(heist?.state);
    if (role === "Guard") hud.showGuardButtons(scene.guards, scene.selected, (n) => this.select(n));
    byId("arena").classList.toggle("exposed", Boolean(heist?.state.Seen) && phase === "Play");
    const count = phase === "Countdown" ? String(Math.max(1, Math.ceil(remaining))) : "";
    if (count && count !== this.#count) play("count");
    write("countdown", (this.#count = count));
  }
}
