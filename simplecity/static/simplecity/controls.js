// The buttons around the map.

import { byId, write } from "../rooms/dom.js";
import { isShortcut } from "../rooms/keyboard.js";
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
    byId("zoom-in").addEventListener("click", () => zoomBy(view, 1));
    byId("zoom-out").addEventListener("click", () => zoomBy(view, -1));

    this.#tax.addEventListener("input", () => {
      this.#slidingTax = true;
      write("tax-rate", `${this.#tax.value}%`);
    });
    // Sliding back to the starting value fires no change event.
    this.#tax.addEventListener("pointerup", () => (this.#slidingTax = false));
    this.#tax.addEventListener("change", () => {
      this.#slidingTax = false;
      commands.request("setTaxRate", this.#tax.value);
    });

    document.getElementById("start")?.addEventListener("click", () => commands.request("startGame"));
    document.getElementById("restart")?.addEventListener("click", () => {
      if (city.side) commands.request("quitGame");
      commands.request("startGame");
    });

    byId("play").addEventListener("keydown", (event) => {
      if (isShortcut(event)) return;
      if (event.key.toLowerCase() === "p") commands.request(city.stats.paused ? "unpause" : "pause");
      else radios("tool")[Number(event.key) - 1]?.click();
    });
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
    write("tax-rate", `${taxRate}%`);
  }
}
