// A phone's keyboard covers the page without changing any CSS unit. This tells CSS what is left.

const NARROW_PX = 544;
const SHORT_PX = { upright: 480, sideways: 260 };

function measure() {
  if (!visualViewport) return;
  const { width, height, offsetTop, scale } = visualViewport;
  const page = document.documentElement;
  // Somebody who zooms in wants the page to stay as it is.
  if (scale > 1.01) return;
  page.style.setProperty("--visible-height", `${height}px`);
  page.style.setProperty("--visible-top", `${offsetTop}px`);
  page.classList.toggle("short", height < (width < NARROW_PX ? SHORT_PX.upright : SHORT_PX.sideways));
}

for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, measure);
measure();
