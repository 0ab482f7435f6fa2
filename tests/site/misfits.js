// All that a reader could not read on this page at this width: a list of sentences.
() => {
  const found = [];
  const report = (what, element) => found.push(`${what}: ${element.textContent.trim().slice(0, 60)}`);
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const screen = document.documentElement.clientWidth;

  if (document.documentElement.scrollWidth > screen) found.push("The page scrolls sideways.");
  for (const block of shown("main :is(pre, pre span, .table, .math.displayed, .math.aligned)")) {
    if (block.clientWidth && block.scrollWidth > block.clientWidth + 1) report("Cut off", block);
  }
  for (const piece of shown("main .katex-html > *")) {
    const box = piece.getBoundingClientRect();
    const room = piece.closest("p, li, td, th, dd, dt, summary").getBoundingClientRect();
    const hidden = piece.closest(".stacked thead") && screen < 640;
    if (!hidden && (box.left < room.left - 1 || box.right > room.right + 1)) report("Maths", piece);
    const ink = new Range();
    ink.selectNodeContents(piece);
    if (ink.getBoundingClientRect().left < box.left - 8) report("Maths overlaps", piece);
  }
  for (const formula of shown(".math.inline")) {
    if (/^[.,;:?]/.test(formula.nextSibling?.data)) report("A stop could begin a line", formula);
  }
  for (const element of shown("main :is(img, video, table, .card, .course-map span)")) {
    const box = element.getBoundingClientRect();
    if (box.left < -0.5 || box.right > screen + 0.5) report(`Off the screen, ${element.tagName}`, element);
  }
  for (const output of shown(".output")) {
    if (parseFloat(getComputedStyle(output).fontSize) < 12) report("Too small", output);
    const columns = output.style.getPropertyValue("--columns");
    const height = parseFloat(getComputedStyle(output).lineHeight);
    for (const line of output.querySelectorAll("span")) {
      const inTable = line.textContent.trimEnd().length <= columns;
      if (inTable && line.offsetHeight > 1.5 * height) report("A table's row wraps", line);
    }
  }
  for (const control of shown(".bar > button, .copy, .scrubber button, .button, summary")) {
    const { width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < 40) report(`Too small to tap, ${control.className}`, control);
  }
  const titles = shown(".course-map :is(b, span)");
  for (const [k, one] of titles.entries()) {
    const a = one.getBoundingClientRect();
    for (const b of titles.slice(k + 1).map((other) => other.getBoundingClientRect())) {
      const overlap = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
      if (overlap > 0.5) report("Overlaps on the map", one);
    }
  }
  return found;
}
