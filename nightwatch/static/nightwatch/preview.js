// A still picture of a level. A canvas names the level in data-level, or holds it in data-drawing.

import { loadLevel, loadTextures } from "./assets.js";
import { Level } from "./level.js";
import { LevelView } from "./view.js";

/** @type {WeakMap<Element, {source: string | Level, draw?: () => void}>} */
const shown = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) shown.get(target)?.draw?.();
});

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string | Level} source A level, or its key.
 */
export async function showPreview(canvas, source) {
  shown.set(canvas, { source });
  const loading = Promise.all([typeof source === "string" ? loadLevel(source) : source, loadTextures()]);
  // A failure is ignored, since the page works without the picture.
  const [level, textures] = await loading.catch(() => []);
  if (!level || !textures || shown.get(canvas)?.source !== source) return;
  const draw = () => new LevelView(canvas, level, textures).draw(level.initialScene(), 0);
  shown.set(canvas, { source, draw });
  resizes.observe(canvas);
  draw();
  canvas.dataset.drawn = level.data.Key;
}

for (const canvas of document.querySelectorAll("canvas")) {
  const { level, drawing } = canvas.dataset;
  if (level) showPreview(canvas, level);
  if (drawing) showPreview(canvas, new Level(JSON.parse(drawing)));
}
