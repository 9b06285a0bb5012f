// The mouse and the keys on the map.

import { pointerPosition } from "../rooms/canvas.js";
import { ARROW_STEPS, shortcutKey } from "../rooms/keyboard.js";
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

/**
 * The left button builds. With another button or the Look tool, a drag moves the map.
 * @param {HTMLCanvasElement} canvas
 * @param {Builder} builder
 */
export function listenToMouse(canvas, builder) {
  const { view } = builder;
  const { camera } = view;
  /** @type {Point | null} */
  let pressed = null;

  /** @type {(type: "pointerdown" | "pointermove" | "pointerup" | "pointerleave", action: (event: PointerEvent) => void) => void} */
  const on = (type, action) => canvas.addEventListener(type, (event) => event.pointerType === "mouse" && action(event));

  /** @param {Point} at */
  function point({ x, y }) {
    const tile = camera.tileAt(x, y);
    builder.pointAt(tile.inside || builder.anchor ? tile : null);
  }

  on("pointerdown", (event) => {
    pressed = pointerPosition(canvas, event);
    canvas.setPointerCapture(event.pointerId);
    builder.cancel();
    if (event.button !== 0) return;
    point(pressed);
    builder.begin();
  });
  on("pointermove", (event) => {
    const position = pointerPosition(canvas, event);
    if (pressed && !builder.anchor) {
      camera.pan(position.x - pressed.x, position.y - pressed.y);
      view.redraw();
    } else if (!builder.needsConfirmation) {
      point(position);
    }
    pressed &&= position;
  });
  on("pointerup", () => {
    if (pressed) builder.finish();
    pressed = null;
  });
  on("pointerleave", () => {
    pressed = null;
    if (builder.needsConfirmation) return;
    builder.cancel();
    builder.pointAt(null);
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (pressed) builder.cancel();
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
    const key = shortcutKey(event);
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
