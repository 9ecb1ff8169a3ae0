// Every piece of text in a view that is cut off, or printed over another.
() => {
  scrollTo(0, 0); // Otherwise the slider, which sticks, lies over what has passed under it.
  const root = document.querySelector(".fw");
  const pieces = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    const holder = node.parentElement;
    if (!node.data.trim() || holder.closest("style, option, .fw-unseen") || !holder.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const isSvg = holder instanceof SVGElement;
    if (isSvg && getComputedStyle(holder).opacity === "0") continue;
    for (const box of isSvg ? [holder.getBoundingClientRect()] : range.getClientRects()) {
      if (box.width) pieces.push({ text: node.data.trim(), holder, box });
    }
  }

  const faults = new Set();
  const scrolls = (box) => box.matches(".fw-settings");
  for (const piece of pieces) {
    if (piece.text.endsWith("…") && piece.holder instanceof SVGElement) faults.add(`shortened: ${piece.text}`);
    for (let box = piece.holder; root.contains(box) && !scrolls(box); box = box.parentElement) {
      const isFrame = box.matches(".fw, .fw-card, button, svg") || getComputedStyle(box).overflowX !== "visible";
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const own = piece.box;
      const slack = Math.max(left - own.left, own.right - right, top - own.top - 2, own.bottom - bottom - 2);
      if (isFrame && slack > 1.5) faults.add(`clipped: ${piece.text}`);
    }
  }
  const inSight = pieces.filter(({ holder, box }) => {
    const frame = holder.closest(".fw-settings")?.getBoundingClientRect();
    return !frame || box.bottom <= frame.bottom;
  });
  for (const [at, a] of inSight.entries()) {
    for (const b of inSight.slice(at + 1)) {
      const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
      const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top);
      // A name on a chart is drawn twice, once as its halo.
      if (across > 2 && down > 5 && a.text !== b.text) faults.add(`overlap: ${a.text} / ${b.text}`);
    }
  }
  for (const plot of root.querySelectorAll(".fw-chart .role-frame > g > .background")) {
    const { width } = plot.getBoundingClientRect();
    if (width < 200) faults.add(`a plot is ${width} px wide`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  return [...faults];
}
