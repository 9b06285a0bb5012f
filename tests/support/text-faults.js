// Runs before a page's own scripts. `textFaults()` lists what is English or cut off in the pseudo-language.

(() => {
  const AS_WRITTEN = "script, style, noscript, code, pre, time, textarea, [translate=no], body [lang], .actionlist";
  const ATTRIBUTES = ["aria-label", "title", "placeholder", "alt", "label", "data-empty"];
  const NAMES = [
    /\d+ [a-z]{3} \d{4}/g, // A date, in the real language whose code this one has.
    /\S*127\.0\.0\.1\S*|\.tsv|\b[A-Z\d]{2,}\b/g, // Addresses, codes and abbreviations.
    /Gamesite|Austen|Cobra|Adder|Krait|Boa|Mamba|Python/g,
    /Around the World|Bright Sparks|Strange but True|Wild Things/g, // The starter packs.
  ];
  const SCROLLS_SIDEWAYS = "pre, .scrolls, #members, #games, .chips";
  const SLACK = 2;

  const drawn = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    drawn.add(text);
    fillText.call(this, text, ...rest);
  };

  const isEnglish = (text) => /[A-Za-z]{2}/.test(NAMES.reduce((rest, names) => rest.replace(names, ""), text));
  const isOurs = (text) => /[\u00c0-\u02af]/.test(text);
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);

  function textNodes(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) nodes.push(walker.currentNode);
    return nodes;
  }

  /** Hidden texts count too. */
  function english() {
    const texts = [...drawn];
    for (const node of textNodes(document.documentElement)) if (!node.parentElement.closest(AS_WRITTEN)) texts.push(node.data);
    for (const element of document.body.querySelectorAll("*")) {
      if (element.closest(AS_WRITTEN)) continue;
      texts.push(...ATTRIBUTES.map((name) => element.getAttribute(name) ?? ""));
      if (element.matches("input[type=submit]")) texts.push(element.value);
      for (const part of ["::before", "::after"]) texts.push(/^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1] ?? "");
    }
    return texts.filter(isEnglish).map((text) => `English: ${text.trim()}`);
  }

  /** The lines of a text that is on show. Lines may be set closer than their font is high. */
  function linesOf(node) {
    const element = node.parentElement;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return [];
    const hides = (each) => getComputedStyle(each).clipPath === "inset(50%)";
    if (ancestors(element).some(hides)) return [];
    const range = document.createRange();
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter(({ width }) => width > 1);
    return lines.map(({ left, right, top, bottom, height }) => ({ left, right, top: top + height / 4, bottom: bottom - height / 4 }));
  }

  /** Whether a line leaves the screen, or a box that clips it or is drawn round it. Trims it to what shows. */
  function isCut(line, element) {
    let isOutside = false;
    const axes = [["left", "right", "overflowX"], ["top", "bottom", "overflowY"]];
    for (const [start, end, overflow] of axes) {
      let isReachable = false;
      for (const each of ancestors(element).slice(0, -2)) {
        const [style, box] = [getComputedStyle(each), each.getBoundingClientRect()];
        isReachable ||= ["auto", "scroll"].includes(style[overflow]) && (start === "top" || each.matches(SCROLLS_SIDEWAYS));
        const clips = style[overflow] !== "visible";
        if (clips || each.matches("button, .button, #buzzer-label, .tag, .card, dialog, td, th")) {
          isOutside ||= !isReachable && (line[start] < box[start] - SLACK || line[end] > box[end] + SLACK);
        }
        if (clips) [line[start], line[end]] = [Math.max(line[start], box[start]), Math.min(line[end], box[end])];
        if (style.position === "fixed") break;
      }
    }
    const width = document.documentElement.clientWidth;
    return isOutside || (line.left < line.right && (line.left < -SLACK || line.right > width + SLACK));
  }

  /** As a toast or a sticky bar does, on purpose. */
  function covers(element, other) {
    return ancestors(element).some((each) => {
      const { position, backgroundColor } = getComputedStyle(each);
      return !each.contains(other) && ["fixed", "sticky", "absolute"].includes(position) && backgroundColor !== "rgba(0, 0, 0, 0)";
    });
  }

  function overlap(a, b) {
    const shared = (start, end) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]);
    return shared("left", "right") > SLACK && shared("top", "bottom") > 0;
  }

  /** A placeholder that is wider than its field. */
  function cutFields(root) {
    const context = document.createElement("canvas").getContext("2d");
    return [...root.querySelectorAll("input[placeholder]")].flatMap((field) => {
      const text = field.placeholder;
      const { fontWeight, fontSize, fontFamily } = getComputedStyle(field, "::placeholder");
      const { paddingLeft, paddingRight } = getComputedStyle(field);
      context.font = `${fontWeight} ${fontSize} ${fontFamily}`;
      const space = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
      return field.checkVisibility() && isOurs(text) && context.measureText(text).width > space + SLACK ? [`Cut off: ${text}`] : [];
    });
  }

  function cutOff() {
    const root = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
    const faults = cutFields(root);
    const lines = [];
    for (const node of textNodes(root)) {
      const [element, text] = [node.parentElement, node.data.trim()];
      if (element.closest(".skip-link, .visually-hidden")) continue;
      for (const line of linesOf(node)) {
        // A long name may end in an ellipsis.
        if (isCut(line, element) && isOurs(text) && !element.closest("bdi")) faults.push(`Cut off: ${text}`);
        const under = lines.find((other) => other.node !== node && overlap(line, other));
        if (under && !covers(element, under.node) && !covers(under.node.parentElement, node)) {
          faults.push(`Overlapping: ${text} and ${under.node.data.trim()}`);
        }
        lines.push({ ...line, node });
      }
    }
    if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("The page scrolls sideways");
    return faults;
  }

  window.textFaults = async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return [...new Set([...english(), ...cutOff()])];
  };
})();
