// Functions that run in the page, and name the parts that are laid out badly.

/** Names what is off screen, covered or cut off inside its own box. */
export function obscured(hasRoomForTransport = true) {
  const parts =
    "[data-testid=board], [data-testid^=action-], [data-testid=return], .canvas, .tile, .hex-text, .message, .aim";
  const visible = [...document.querySelectorAll(parts + (hasRoomForTransport ? ", .transport button" : ""))].filter(
    (part) => part.checkVisibility(),
  );
  const isObscured = (part) => {
    const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
    const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
    const isCut = part.matches(".hex-text") && part.scrollHeight + part.scrollWidth > height + width + 2;
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || !part.contains(onTop) || isCut;
  };
  const names = visible.filter(isObscured).map((part) => part.outerHTML.slice(0, 100));
  return document.documentElement.scrollWidth > innerWidth ? [...names, "the page scrolls sideways"] : names;
}

/** Names the text that is drawn smaller than 18 px, unless it is within `excused`, a selector. */
export function smallText(excused) {
  const isShown = (part) =>
    part.checkVisibility() &&
    part.getBoundingClientRect().width > 0 &&
    !part.closest(".unseen, option") &&
    !(excused && part.closest(excused)) &&
    getComputedStyle(part).clipPath === "none";
  const size = (part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1);
  return [...document.querySelectorAll("body *")]
    .filter((part) => [...part.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
    .filter((part) => isShown(part) && size(part) < 17.9)
    .map((part) => `${size(part).toFixed(0)} px: ${part.outerHTML.slice(0, 80)}`);
}

/** Names the controls that are under 44 px. A row of ten keys cannot have that width, nor a link within a sentence. */
export function smallTargets() {
  const controls =
    "button, select, summary, nav a, .own-server a, label:has([type=checkbox]), input:not([type=checkbox], .unseen)";
  return [...document.querySelectorAll(controls)]
    .filter((part) => {
      const { width, height } = part.getBoundingClientRect();
      return part.checkVisibility() && (height < 43.5 || (width < 43.5 && !part.matches(".key")));
    })
    .map((part) => part.outerHTML.slice(0, 100));
}

/** Names each of `words` that is broken across two lines, or that runs into a chart. */
export function brokenWords(words) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const word of words.filter((word) => node.data.includes(word))) {
      const range = new Range();
      range.setStart(node, node.data.indexOf(word));
      range.setEnd(node, range.startOffset + word.length);
      const lines = new Set([...range.getClientRects()].map(({ top }) => top));
      const holder = node.parentElement;
      const overflows =
        holder.matches(".rows span") &&
        getComputedStyle(holder).overflow === "visible" &&
        holder.scrollWidth > holder.clientWidth;
      if (!holder.closest(".unseen") && (lines.size > 1 || overflows)) broken.push(holder.outerHTML.slice(0, 100));
    }
  }
  return broken;
}
