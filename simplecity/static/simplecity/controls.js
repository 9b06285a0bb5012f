// The buttons around the map.

import { byId } from "../rooms/dom.js";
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

    onChoice("speed", async (speed) => {
      if (Number(speed)) commands.order("setSpeed", speed);
      if (!(await commands.order(Number(speed) ? "unpause" : "pause"))) this.show(city.figures);
    });
    onChoice("overlay", (name) => {
      city.overlayName = name;
      city.overlay.fill(0);
      commands.tell("showOverlay", name);
      view.redraw();
    });
    byId("zoom-in").addEventListener("click", () => zoomBy(view, 1));
    byId("zoom-out").addEventListener("click", () => zoomBy(view, -1));

    this.#tax.addEventListener("input", () => {
      this.#slidingTax = true;
      byId("tax-rate").textContent = `${this.#tax.value}%`;
    });
    // Sliding back to where it was ends with no change.
    this.#tax.addEventListener("pointerup", () => (this.#slidingTax = false));
    this.#tax.addEventListener("change", async () => {
      this.#slidingTax = false;
      if (!(await commands.order("setTaxRate", this.#tax.value))) this.show(city.figures);
    });

    document.getElementById("start")?.addEventListener("click", () => commands.order("startGame"));
    document.getElementById("restart")?.addEventListener("click", () => {
      if (city.side) commands.order("quitGame");
      commands.order("startGame");
    });

    byId("play").addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
      if (ctrlKey || metaKey || altKey) return;
      if (key.toLowerCase() === "p") commands.order(city.figures.paused ? "unpause" : "pause");
      else radios("tool")[Number(key) - 1]?.click();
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
   * Touches only what has changed, so that a tick does not undo a choice that is on its way.
   * @param {Partial<import("./city.js").Figures>} changed
   */
  show(changed) {
    const { paused, speed, taxRate } = this.city.figures;
    if ("paused" in changed || "speed" in changed) {
      for (const radio of radios("speed")) radio.checked = Number(radio.value) === (paused ? 0 : speed);
    }
    if (this.#slidingTax || !("taxRate" in changed)) return;
    this.#tax.value = String(taxRate);
    byId("tax-rate").textContent = `${taxRate}%`;
  }
}
