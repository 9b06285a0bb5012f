// Fingers and pens on the map. Taps mark an area, and nothing here builds.

import { pointerPosition } from "../rooms/canvas.js";

/** @import { Point } from "./city.js" */

// In CSS pixels: how far a tap may slip, and how near the marked corner a finger grabs it.
const TAP_SLOP = 8;
const GRAB_REACH = 24;

/** @param {Point[]} points */
function pinchOf([first, second = first]) {
  const span = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, span };
}

/**
 * A swipe moves the map, and past its edge the page. A drag from the marked corner stretches the area.
 * @param {HTMLCanvasElement} canvas
 * @param {import("./builder.js").Builder} builder
 */
export function listenToTouch(canvas, builder) {
  const { view } = builder;
  const { camera } = view;
  /** @type {Map<number, Point>} In the viewport's pixels, which scrolling does not change. */
  const fingers = new Map();
  /** @type {"tap" | "stretch" | "move"} */
  let gesture = "tap";

  /** @type {(point: Point) => Point} */
  const onCanvas = ({ x, y }) => pointerPosition(canvas, /** @type {MouseEvent} */ ({ clientX: x, clientY: y }));

  /** @param {Point} finger */
  function tileAt(finger) {
    const { x, y } = onCanvas(finger);
    return camera.tileAt(x, y);
  }

  /** @param {Point} finger */
  function isOnCorner(finger) {
    if (!builder.anchor || !view.cursor) return false;
    const { x, y } = onCanvas(finger);
    const { left, top, tile } = camera;
    const distance = Math.hypot(left + (view.cursor.x + 0.5) * tile - x, top + (view.cursor.y + 0.5) * tile - y);
    return distance < Math.max(tile, GRAB_REACH * devicePixelRatio);
  }

  /** @type {(id: number, finger: Point) => void} */
  function move(id, finger) {
    const before = pinchOf([...fingers.values()]);
    const after = pinchOf([...fingers.set(id, finger).values()]);
    const [dx, dy] = [after.x - before.x, after.y - before.y];
    const { top } = camera;
    camera.pan(dx * devicePixelRatio, dy * devicePixelRatio);
    if (before.span && after.span) camera.zoom(after.span / before.span, onCanvas(after).x, onCanvas(after).y);
    else if (camera.top === top && Math.abs(dy) > Math.abs(dx)) document.querySelector(".stage")?.scrollBy(0, -dy);
    view.redraw();
  }

  canvas.addEventListener("pointerdown", ({ pointerType, pointerId, x, y }) => {
    if (pointerType === "mouse") return;
    canvas.setPointerCapture(pointerId);
    fingers.set(pointerId, { x, y });
    gesture = fingers.size > 1 ? "move" : isOnCorner({ x, y }) ? "stretch" : "tap";
  });
  canvas.addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = fingers.get(pointerId);
    if (!last) return;
    if (gesture === "tap" && Math.hypot(x - last.x, y - last.y) > TAP_SLOP) gesture = "move";
    if (gesture === "move") move(pointerId, { x, y });
    if (gesture === "stretch") builder.pointAt(tileAt({ x, y }));
  });
  canvas.addEventListener("pointerup", ({ pointerId, x, y }) => {
    if (!fingers.delete(pointerId) || gesture === "move") return;
    const tile = tileAt({ x, y });
    if (tile.inside || builder.anchor) builder.tap(tile);
    else builder.pointAt(null);
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => fingers.delete(pointerId));
}
