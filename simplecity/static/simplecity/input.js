// Mouse, fingers and keys on the map.

const ZOOM_STEP = 1.5;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/**
 * @typedef {import("./builder.js").Builder} Builder
 * @typedef {import("./city.js").Point} Point
 */

/**
 * @param {import("./view.js").MapView} view
 * @param {number} steps In is positive.
 */
export function zoomBy(view, steps) {
  view.camera.zoom(ZOOM_STEP ** steps);
  view.redraw();
}

/** @param {Point[]} points */
function grip([first, second = first]) {
  const span = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, span };
}

/**
 * One pointer builds. Two fingers, another button or no tool move the map.
 * @param {HTMLCanvasElement} canvas
 * @param {Builder} builder
 */
export function listenToPointers(canvas, builder) {
  const { view } = builder;
  const { camera } = view;
  /** @type {Map<number, Point>} */
  const pressed = new Map();

  /** @param {MouseEvent} event */
  function place({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    const scale = canvas.width / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  /** @param {Point} at */
  function point({ x, y }) {
    const tile = camera.tileAt(x, y);
    builder.pointAt(tile.inside || builder.anchor ? tile : null);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, place(event));
    builder.cancel();
    if (pressed.size > 1 || event.button !== 0) return;
    point(place(event));
    builder.begin();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (builder.anchor || !pressed.has(event.pointerId)) {
      if (pressed.has(event.pointerId)) pressed.set(event.pointerId, place(event));
      point(place(event));
      return;
    }
    const before = grip([...pressed.values()]);
    pressed.set(event.pointerId, place(event));
    const after = grip([...pressed.values()]);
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
      const { x, y } = place(event);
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
    const within = (/** @type {number} */ at) => Math.max(0, Math.min(city.side - 1, at));
    const next = cursor
      ? { x: within(cursor.x + dx), y: within(cursor.y + dy) }
      : camera.tileAt(camera.width / 2, camera.height / 2);
    camera.reveal(next);
    builder.pointAt(next);
  }

  canvas.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) {
      if (!event.shiftKey) builder.cancel();
      else if (!builder.anchor) builder.begin();
      move(ARROWS[key]);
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
