// A handle that moves a row: by dragging it with a finger or the mouse, or with the arrow keys.

import { el } from "../rooms/dom.js";
import { symbol } from "./controls.js";

const DRAG_START_PX = 4;
const SCROLL_ZONE_PX = 90;
const MAX_SCROLL_PX = 24;

/**
 * @typedef {object} Reordering
 * @property {string} rowSelector Of the row that the handle is in.
 * @property {string} targetSelector Of the elements that it can be dropped above or below.
 * @property {(step: number) => void} step
 * @property {(target: HTMLElement, isBelow: boolean) => void} drop
 */

/** @param {string} label */
export function handle(label) {
  const button = el("button", { type: "button", className: "icon-button handle" }, symbol("handle"));
  button.setAttribute("aria-label", label);
  button.setAttribute("aria-describedby", "reorder-help");
  return button;
}

/**
 * @param {HTMLElement} container
 * @param {string} handleSelector
 * @param {(handle: HTMLElement) => Reordering} describe
 */
export function enableReordering(container, handleSelector, describe) {
  /** @type {(event: Event) => HTMLElement | null} */
  const handleOf = ({ target }) => (target instanceof Element ? target.closest(handleSelector) : null);
  container.addEventListener("keydown", (event) => {
    const [button, step] = [handleOf(event), { ArrowUp: -1, ArrowDown: 1 }[event.key]];
    if (!button || !step) return;
    event.preventDefault();
    describe(button).step(step);
  });
  container.addEventListener("pointerdown", (event) => {
    const button = handleOf(event);
    if (button && event.isPrimary && event.button === 0) drag(event, button, describe(button));
  });
}

/**
 * @param {PointerEvent} start
 * @param {HTMLElement} button
 * @param {Reordering} reordering
 */
function drag(start, button, { rowSelector, targetSelector, drop }) {
  const row = /** @type {HTMLElement} */ (button.closest(rowSelector));
  const { left, width } = row.getBoundingClientRect();
  const ended = new AbortController();
  const { signal } = ended;
  let [y, frame] = [start.clientY, 0];
  /** @type {HTMLElement | null} */
  let target = null;

  function follow() {
    const overshoot = y < SCROLL_ZONE_PX ? y - SCROLL_ZONE_PX : Math.max(0, y - innerHeight + SCROLL_ZONE_PX);
    scrollBy(0, (overshoot / SCROLL_ZONE_PX) * MAX_SCROLL_PX);
    row.classList.add("dragged");
    const shift = y + scrollY - start.pageY;
    row.style.transform = `translateY(${shift}px)`;
    const under = document.elementFromPoint(left + width / 2, y)?.closest(targetSelector);
    const isAtHome = y >= row.getBoundingClientRect().top - shift && y <= row.getBoundingClientRect().bottom - shift;
    if (target && (under || isAtHome)) delete target.dataset.drop;
    if (isAtHome) target = null;
    else if (under instanceof HTMLElement) {
      const { top, height } = under.getBoundingClientRect();
      target = under;
      target.dataset.drop = y > top + height / 2 ? "below" : "above";
    }
  }

  function animate() {
    follow();
    frame = requestAnimationFrame(animate);
  }

  /** @param {boolean} isDropped */
  function end(isDropped) {
    if (frame) follow();
    ended.abort();
    cancelAnimationFrame(frame);
    row.classList.remove("dragged");
    row.style.transform = "";
    if (!target) return;
    const isBelow = target.dataset.drop === "below";
    delete target.dataset.drop;
    if (isDropped) drop(target, isBelow);
  }

  /** @param {PointerEvent} event */
  function move({ clientY }) {
    y = clientY;
    if (!frame && Math.abs(y - start.clientY) > DRAG_START_PX) animate();
  }

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
}
