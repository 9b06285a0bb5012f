// Mouse, fingers and keys on the map.

import { pointerPosition } from "../rooms/canvas.js";
import { ARROW_STEPS, isShortcut } from "../rooms/keyboard.js";
import { clamp } from "../rooms/math.js";

/**
 * @import { Builder } from "./builder.js"
 * @import { Point } from "./city.js"
 */

const ZOOM_STEP = 1.5;

/**
 * @param {import("./view.js").MapView} view
 * @param {number} steps Positive zooms in.
 */
export function zoomBy(view, steps) {
  view.camera.zoom(ZOOM_STEP ** steps);
  view.redraw();
}

/** @param {Point[]} points */
function pinchOf([first, second = first]) {
  const span = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, span };
}

/**
 * One pointer builds. With two fingers, another button or the Look tool, a drag moves the map.
 * @param {HTMLCanvasElement} canvas
 * @param {Builder} builder
 */
export function listenToPointers(canvas, builder) {
  const { view } = builder;
  const { camera } = view;
  /** @type {Map<number, Point>} */
  const pressed = new Map();

  /** @param {Point} at */
  function point({ x, y }) {
    const tile = camera.tileAt(x, y);
    builder.pointAt(tile.inside || builder.anchor ? tile : null);
  }

  canvas.addEventListener("pointerdown", (event) => {
    const position = pointerPosition(canvas, event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, position);
    builder.cancel();
    if (pressed.size > 1 || event.button !== 0) return;
    point(position);
    builder.begin();
  });
  canvas.addEventListener("pointermove", (event) => {
    const position = pointerPosition(canvas, event);
    if (builder.anchor || !pressed.has(event.pointerId)) {
      if (pressed.has(event.pointerId)) pressed.set(event.pointerId, position);
      point(position);
      return;
    }
    const before = pinchOf([...pressed.values()]);
    pressed.set(event.pointerId, position);
    const after = pinchOf([...pressed.values()]);
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.span && after.span) camera.zoom(after.span / before.span, after.x, after.y);
    view.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId)) builder.finish();
  });
  canvas.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    builder.cancel();
  });
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "mouse") return;
    builder.cancel();
    builder.pointAt(null);
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (/** @type {PointerEvent} */ (event).pointerType !== "touch") builder.cancel();
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { x, y } = pointerPosition(canvas, event);
      camera.zoom(ZOOM_STEP ** (-event.deltaY / 200), x, y);
      view.redraw();
    },
    { passive: false },
  );
}

/**
 * Arrows move the cursor, and with Shift stretch an area. Enter builds.
 * @param {HTMLCanvasElement} canvas
 * @param {Builder} builder
 */
export function listenToKeys(canvas, builder) {
  const { view } = builder;

  /** @param {number[]} step */
  function move([dx, dy]) {
    const { camera, cursor, city } = view;
    const next = cursor
      ? { x: clamp(cursor.x + dx, 0, city.side - 1), y: clamp(cursor.y + dy, 0, city.side - 1) }
      : camera.tileAt(camera.width / 2, camera.height / 2);
    camera.reveal(next);
    builder.pointAt(next);
  }

  canvas.addEventListener("keydown", (event) => {
    const { key } = event;
    if (isShortcut(event)) return;
    if (key in ARROW_STEPS) {
      if (!event.shiftKey) builder.cancel();
      else if (!builder.anchor) builder.begin();
      move(ARROW_STEPS[key]);
    } else if (key === "Enter" || key === " ") {
      if (!builder.anchor) builder.begin();
      builder.finish();
    } else if (key === "Escape") {
      builder.cancel();
    } else if (["+", "=", "-"].includes(key)) {
      zoomBy(view, key === "-" ? -1 : 1);
    } else {
      return;
    }
    event.preventDefault();
  });
}
