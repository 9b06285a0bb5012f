// A click must land on what it was aimed at, whatever the page has done in the meantime.

import { toast } from "./dom.js";
import { CONTROLS, HOLD_MS } from "./live-list.js";
import { gettext } from "./text.js";

// A hand that rests on a mouse moves it this much.
const TREMOR_PX = 4;

/** @type {{row: Element | null, x: number, y: number} | null} Where the mouse stopped, and the row that was there. */
let rest = null;
/** @type {{row: Element | null, box: DOMRect, at: number} | null} The control that was clicked last, and where it was. */
let last = null;
let wheeledAt = -Infinity;

const openDialog = () => document.querySelector("dialog[open]");
let openAtFirstClick = openDialog();

/** @param {MouseEvent} event When a click opens or closes a dialog, the second half of a double click lands on something else. */
function followsDialog({ detail }) {
  if (detail === 1) openAtFirstClick = openDialog();
  return detail > 1 && openDialog() !== openAtFirstClick;
}

/** @type {(x: number, y: number) => void} */
function restAt(x, y) {
  rest = { x, y, row: document.elementFromPoint(x, y)?.closest("[data-row]") ?? null };
}

/** @type {(row: Element | null | undefined) => boolean} */
const isShown = (row) => Boolean(row?.getClientRects().length);

/**
 * Whether the layout has moved another row's control under a resting mouse or a repeated tap.
 * `refill` holds a list still, but cannot know of all that changes above it.
 * @param {MouseEvent} event
 */
function hitsAnotherRow({ target, detail, clientX: x, clientY: y }) {
  // A click from the keyboard goes to the focus, wherever that has moved.
  if (!detail || !(target instanceof Element)) return false;
  const [control, row, at] = [target.closest(CONTROLS), target.closest("[data-row]"), performance.now()];
  const aimed = rest?.row;
  if (rest) rest.row = row;

  if (last && at - last.at < HOLD_MS && last.row !== row) {
    const { left, right, top, bottom } = last.box;
    // Between a row and something else, the page may just have gone on to its next screen.
    const isSlip = (last.row && row) || isShown(last.row) || detail > 1;
    if (isSlip && x >= left && x <= right && y >= top && y <= bottom) {
      last.at = at;
      return control !== null;
    }
  }
  const hasMoved = Boolean(control && row && row !== aimed && isShown(aimed));
  last = control && { row: (hasMoved && aimed) || row, box: control.getBoundingClientRect(), at };
  return hasMoved;
}

/** @param {MouseEvent} event */
function guard(event) {
  if (!followsDialog(event)) {
    if (!hitsAnotherRow(event)) return;
    if (document.getElementById("toast")) toast(gettext("The list moved, so that click was ignored."));
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {PointerEvent} event */
function follow({ pointerType, clientX: x, clientY: y }) {
  if (pointerType !== "mouse") rest = null;
  else if (!rest || Math.hypot(x - rest.x, y - rest.y) > TREMOR_PX) restAt(x, y);
}

const options = { capture: true, passive: true };
addEventListener("click", guard, { capture: true });
for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) addEventListener(type, follow, options);
// Whoever scrolls, searches or chooses an order has moved the rows on purpose.
addEventListener("wheel", () => ([wheeledAt, last] = [performance.now(), null]), options);
addEventListener("scroll", () => rest && performance.now() - wheeledAt < HOLD_MS && restAt(rest.x, rest.y), options);
addEventListener("pointercancel", () => (last = null), options);
addEventListener("input", () => (rest = last = null), options);
