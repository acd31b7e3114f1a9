// Measures the report in each frame, and replaces this page with what it found, as JSON.

function luminance(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => {
    const share = part / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function styleOf(element) {
  return element.ownerDocument.defaultView.getComputedStyle(element);
}

function groundOf(element) {
  if (!element) return "rgb(255, 255, 255)";  // paper
  const colour = styleOf(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? groundOf(element.parentElement) : colour;
}

function contrastOf(element) {
  const style = styleOf(element);
  const ink = luminance(element.ownerSVGElement ? style.fill : style.color) + 0.05;
  const ground = luminance(groundOf(element)) + 0.05;
  return Math.max(ink / ground, ground / ink);
}

function overlap(one, other) {
  return one.left < other.right && other.left < one.right &&
         one.top < other.bottom && other.top < one.bottom;
}

// What a finger, a keyboard and paper can't get at.
function onlyOnHover(page) {
  const tips = [...page.querySelectorAll("svg title")].map((title) => title.textContent);
  page.querySelectorAll("[title]").forEach((element) => tips.push(element.title));
  const shown = page.body.innerText.replace(/\s+/g, " ");
  return [...new Set(tips)].filter((tip) => !shown.includes(tip.trim().replace(/\s+/g, " ")));
}

function brokenPercentages(page) {
  const broken = [];
  const texts = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  const range = page.createRange();
  while (texts.nextNode()) {
    for (const match of texts.currentNode.data.matchAll(/[+−]?[\d.,]+%/g)) {
      range.setStart(texts.currentNode, match.index);
      range.setEnd(texts.currentNode, match.index + match[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      if (lines.size > 1) broken.push(match[0]);
    }
  }
  return broken;
}

// A frame is never printed, so its rules for paper and for screens change places.
function layOutForPaper(page) {
  for (const rule of page.styleSheets[0].cssRules) {
    if (!rule.media) continue;
    const swapped = (medium) => (medium === "print" ? "screen" : "print");
    rule.media.mediaText = rule.media.mediaText.replace(/print|screen/, swapped);
  }
}

function faultsOf(page, onPaper) {
  const faults = [];
  const all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const fault = (what, element) => faults.push(`${what}: ${element.outerHTML.slice(0, 160)}`);

  const root = page.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  all("script, img, link, iframe, [src], #planted").forEach((found) => fault("foreign", found));
  for (const link of all("[href]")) {
    if (!page.getElementById(link.getAttribute("href").slice(1))) fault("leads away", link);
  }
  if (!onPaper) onlyOnHover(page).forEach((tip) => faults.push(`only on hover: ${tip}`));
  brokenPercentages(page).forEach((text) => faults.push(`broken across lines: ${text}`));
  for (const part of all(onPaper ? ".panel, th, td, pre" : ".panel, th, td")) {
    if (part.scrollWidth > part.clientWidth + 1) fault("cut off at the side", part);
    if (part.matches("pre") && part.scrollHeight > part.clientHeight) fault("cut off below", part);
  }
  for (const part of all(".folded, tbody th, td:not(:empty)")) {
    if (!part.checkVisibility() && !part.closest(".tabulated")) fault("hidden", part);
  }
  // Accuracy is a scatter plot, whose points are not joined.
  for (const plot of all(".plot:not(#accuracy *)")) {
    const isLine = (curve) => curve.points.length > 1;
    if (!all("polyline", plot).some(isLine)) fault("a chart of one point", plot);
  }
  for (const text of all(".stamp, p, small, b, code, td, dt, a, text, .tag")) {
    if (parseFloat(styleOf(text).fontSize) < 11) fault("too small", text);
    if (contrastOf(text) < 4.5) fault("too faint", text);
  }
  for (const figure of all("figure, .lines")) {
    const edge = box(figure);
    for (const part of all("text, use, rect, polyline, span, h3, b", figure)) {
      if (!part.checkVisibility()) continue;
      const { left, right, top, bottom } = box(part);
      if (left < edge.left || right > edge.right || top < edge.top || bottom > edge.bottom) {
        fault("outside its card", part);
      }
    }
    const labels = all(figure.closest("#memory") ? "text" : "text:not(.remark)", figure);
    labels.forEach((label, index) => {
      const earlier = labels.slice(0, index);
      if (earlier.some((other) => overlap(box(label), box(other)))) fault("overlaps", label);
    });
  }
  return faults;
}

// All that tells a stamp from the others, but for its words and its colour.
function shapeOf(stamp) {
  const { borderStyle, borderRadius, backgroundColor } = styleOf(stamp);
  const isFilled = backgroundColor !== "rgba(0, 0, 0, 0)";
  return [borderStyle, borderRadius !== "0px", isFilled].join(" ");
}

function measure(page, onPaper) {
  const foldedAway = [...page.querySelectorAll(".folded")].filter((part) => !part.checkVisibility());
  if (onPaper) {
    layOutForPaper(page);
  } else {
    page.querySelectorAll("details").forEach((details) => (details.open = true));
  }
  const stamps = [...page.querySelectorAll(".stamp")];
  const widths = (selector) =>
    [...page.querySelectorAll(selector)].map((element) => element.getBoundingClientRect().width);
  return {
    faults: faultsOf(page, onPaper),
    folds: foldedAway.length,
    opening: page.querySelector(".answer h2").firstElementChild.textContent,
    stamps: Object.fromEntries(stamps.map((stamp) => [stamp.textContent, shapeOf(stamp)])),
    listings: widths(".sides pre").filter((width) => width > 100).length,
    plots: [...page.querySelectorAll(".plot > svg")].map((plot) => plot.ariaLabel),
    sections: [...page.querySelectorAll("section")].map((section) => section.id),
    heading: page.querySelector("h1").textContent,
    dark: luminance(groundOf(page.body)) < 0.1,
    columns: styleOf(page.querySelector("#headlines .cards")).gridTemplateColumns.split(" ").length,
    bars: widths(".bar .value").filter((width) => width > 1).length,
    curves: widths("polyline").filter((width) => width > 100).length,
    grids: widths(".matrix").filter((width) => width > 100).length,
    marks: [...page.querySelectorAll("#memory .remark")].map((mark) => mark.textContent),
    firstBarOverPeak: widths(".bar .value")[0] / widths(".bar .track")[0],
    answerTop: page.querySelector(".answer h2").getBoundingClientRect().top,
  };
}

addEventListener("load", () => {
  const pages = {};
  for (const frame of document.querySelectorAll("iframe")) {
    pages[frame.name] = measure(frame.contentDocument, frame.name.endsWith("paper"));
  }
  // The browser prints this as HTML, which would respell these characters.
  const spelt = (letter) => "\\u" + letter.charCodeAt(0).toString(16).padStart(4, "0");
  document.body.textContent = JSON.stringify(pages).replace(/[<>&]/g, spelt);
});
