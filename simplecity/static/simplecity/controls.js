// The buttons around the map.

import { byId, onClick, show, write } from "../rooms/dom.js";
import { shortcutKey } from "../rooms/keyboard.js";
import { formatPercent, gettext } from "../rooms/text.js";
import { OPEN } from "./city.js";
import { zoomBy } from "./input.js";

/** @param {string} name */
function radios(name) {
  return [.../** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))];
}

/**
 * @param {string} name
 * @param {(value: string) => void} choose
 */
function onChoice(name, choose) {
  for (const radio of radios(name)) radio.addEventListener("change", () => choose(radio.value));
}

export class Controls {
  #tax = byId("tax", HTMLInputElement);
  #slidingTax = false;

  /** @param {import("./builder.js").Builder} builder */
  constructor(builder) {
    const { view, commands } = builder;
    const { city } = view;
    this.builder = builder;
    this.city = city;

    /** @param {string} value */
    const takeTool = (value) => {
      builder.tool = value ? Number(value) : null;
      builder.justBuilt = false;
      builder.cancel();
    };
    onChoice("tool", takeTool);
    takeTool(radios("tool").find((radio) => radio.checked)?.value ?? "");

    onChoice("speed", (speed) => {
      if (Number(speed)) commands.request("setSpeed", speed);
      commands.request(Number(speed) ? "unpause" : "pause");
    });
    onChoice("overlay", (name) => {
      city.overlayName = name;
      city.overlay.fill(0);
      commands.send("showOverlay", name);
      view.redraw();
    });
    onClick("build", () => builder.finish());
    onClick("cancel", () => builder.cancel());
    onClick("undo", () => builder.undo());
    byId("zoom-in").addEventListener("click", () => zoomBy(view, 1));
    byId("zoom-out").addEventListener("click", () => zoomBy(view, -1));

    this.#tax.addEventListener("input", () => {
      this.#slidingTax = true;
      write("tax-rate", formatPercent(this.#tax.valueAsNumber / 100));
    });
    // Sliding back to the starting value fires no change event.
    this.#tax.addEventListener("pointerup", () => (this.#slidingTax = false));
    this.#tax.addEventListener("change", () => {
      this.#slidingTax = false;
      commands.request("setTaxRate", this.#tax.value);
    });

    document.getElementById("start")?.addEventListener("click", ({ detail }) => detail > 1 || commands.request("startGame"));
    document.getElementById("restart")?.addEventListener("click", () => {
      if (city.side) commands.request("quitGame");
      commands.request("startGame");
    });

    byId("play").addEventListener("keydown", (event) => {
      const key = event.repeat ? "" : shortcutKey(event);
      if (key === "p" && commands.room.list.you) commands.request(city.stats.paused ? "unpause" : "pause");
      else if (key === "u") builder.undo();
      else radios("tool")[Number(key) - 1]?.click();
    });
  }

  /** The buttons beside the advice. */
  showActions() {
    const { needsConfirmation, canUndo, view } = this.builder;
    for (const id of ["build", "cancel"]) show(id, needsConfirmation);
    show("undo", !needsConfirmation);
    write("build", view.draft?.zone === OPEN ? gettext("Clear") : gettext("Build"));
    byId("build", HTMLButtonElement).disabled = !(view.draft?.tiles.length && view.draft.affordable);
    byId("undo", HTMLButtonElement).disabled = !canUndo;
  }

  /** @param {boolean} seated A watcher can only look. */
  allowBuilding(seated) {
    const [look, ...tools] = radios("tool");
    if (!seated) look.click();
    for (const control of [...tools, ...radios("speed"), this.#tax]) control.disabled = !seated;
    document.querySelector('[data-opens="confirm-restart"]')?.toggleAttribute("disabled", !seated);
  }

  /** @param {number} zone */
  chooseTool(zone) {
    radios("tool").find((radio) => radio.value === String(zone))?.click();
  }

  /**
   * Updates only what has changed, so that a tick does not undo a choice that is not yet confirmed.
   * @param {Partial<import("./city.js").Stats>} changed
   */
  show(changed) {
    const { paused, speed, taxRate } = this.city.stats;
    if ("paused" in changed || "speed" in changed) {
      for (const radio of radios("speed")) radio.checked = Number(radio.value) === (paused ? 0 : speed);
    }
    if (this.#slidingTax || !("taxRate" in changed)) return;
    this.#tax.value = String(taxRate);
    write("tax-rate", formatPercent(taxRate / 100));
  }
}
