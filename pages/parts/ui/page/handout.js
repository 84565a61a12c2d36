// The screen, or every step of the lesson, as one HTML file that needs no server and no network.

const HANDOUT_STYLE = `
:root { --st-text-color: ${INK}; --st-background-color: white; --st-primary-color: #0b6fae; --st-secondary-background-color: #f1f5f9; }
body { max-width: 60rem; margin: 1.5rem auto; padding: 0 1rem; font: 14px/1.45 ${FONT}; color: ${INK}; print-color-adjust: exact; }
h1, h2, h3, p { margin: 0.4em 0; }
section + section { break-before: page; margin-top: 2.5rem; }
.row { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0.3rem 1.4rem; margin: 0.5rem 0; }
.row > * { min-width: 0; }
.row:has(> * > h1) { align-items: center; }
.figure { max-width: 100%; }
.figure, .metric, math, tr, .settings { break-inside: avoid; }
.metric b { display: block; font-size: 1.4em; }
.metric small, footer { opacity: 0.75; }
math[display="block"] { margin: 0.5em 0; font-size: 1.15em; }
table { border-collapse: collapse; } td, th { padding: 0.15rem 0.6rem; text-align: left; }
pre { white-space: pre-wrap; }
body .listing, body ul.remarks { max-height: none; overflow: visible; }
.settings { columns: 14rem; column-gap: 3rem; margin: 0; } .settings div { display: flex; justify-content: space-between; gap: 1rem; break-inside: avoid; }
.settings dd { margin: 0; font-weight: 600; text-align: right; }
footer { margin-top: 0.8rem; font-size: 0.85em; overflow-wrap: anywhere; }
@page { margin: 14mm; }`;
const CONTROLS = "style, script, input, select, textarea, nav, .toolbar, .scroll-hint, [data-not-in-handout], [role=tablist], " +
  ["Button", "DownloadButton", "ButtonGroup", "Slider", "Selectbox", "MultiSelect", "NumberInput", "TextInput", "TextArea", "Checkbox",
    "FileUploader", "CameraInput", "PageLink", "Popover", "Progress", "TooltipIcon", "ElementToolbar", "HeaderActionElements", "IconMaterial",
  ].map((name) => `[data-testid=st${name}]`).join(", ");

async function printable(node) {
  if (node instanceof Text) return escapeXml(node.data);
  if (!(node instanceof Element)) return "";
  const kept = node.matches("[data-testid=stElementContainer]") && node.querySelector(".for-handout");
  if (kept) return kept.innerHTML;
  if (node.matches(CONTROLS) || !isShown(node)) return "";
  if (node.matches(".katex")) return node.querySelector("math").outerHTML; // browsers set this themselves
  if (node.matches(FIGURES)) {
    const { svg, width } = await figureAsSvg(node);
    return `<img class="figure" width="${width}" alt="${escapeXml(figureName(node))}" src="${svgAddress(svg)}">`;
  }
  if (node.matches("canvas")) return `<img class="figure" width="${node.clientWidth}" alt="" src="${node.toDataURL()}">`;
  if (node.matches("[data-testid=stMetric]")) {
    const part = (name) => escapeXml(node.querySelector(`[data-testid^=stMetric${name}]`)?.innerText ?? "");
    return `<div class="metric">${part("Label")}<b>${part("Value")}</b><small>${part("Delta")}</small></div>`;
  }
  if (node.matches("button") && !node.querySelector("img")) return "";
  const inside = (await Promise.all(childrenOf(node).map(printable))).join("");
  if (node.matches("[data-testid=stHorizontalBlock]")) return inside && `<div class="row">${inside}</div>`;
  if (node.matches("[data-testid=stColumn]")) return `<div style="flex: ${node.clientWidth} 1 10rem">${inside}</div>`;
  if (node.matches("[data-testid=stElementContainer]")) return inside && `<div>${inside}</div>`;
  if (node.matches("div:is([data-testid], [class*=st-emotion])") || node.shadowRoot) return inside;
  const empty = node.cloneNode().outerHTML;
  const end = `</${node.localName}>`;
  return empty.endsWith(end) ? empty.slice(0, -end.length) + inside + end : empty;
}

async function screenAsSection(styles) {
  for (const style of document.body.querySelectorAll("style")) {
    if (!style.closest(".st-key-projector")) styles.add(style.textContent);
  }
  return `<section>${await printable(mainArea())}<footer>Least Squares Lab · ${escapeXml(sharedLink())}</footer></section>`;
}

async function untilDrawn() {
  for (let quiet = 0; quiet < 7; ) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const isBusy = document.querySelector("[data-test-script-state]:not([data-test-script-state=notRunning]), [data-testid=stSkeleton]");
    quiet = isBusy ? 0 : quiet + 1;
  }
}

async function handoutAsFile(report) {
  const lesson = document.querySelector(".lesson");
  const title = lesson?.dataset.title ?? mainArea().querySelector("h1").innerText;
  const [sections, styles, here] = [[], new Set(), location.href];
  // The open step keeps what the visitor changed; the others are as the lesson sets them.
  const steps = [...(lesson?.querySelectorAll(".steps-of-lesson a") ?? [])].map((a) => (a.matches("[aria-current]") ? here : a.href));
  for (const [index, address] of steps.entries()) {
    report(`Step ${index + 1} of ${steps.length}…`);
    openAddress(address, { replace: true });
    await untilDrawn();
    sections.push(await screenAsSection(styles));
  }
  if (lesson) openAddress(here, { replace: true });
  else sections.push(await screenAsSection(styles));
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escapeXml(title)}</title>` +
    `<style>${[...styles].join("\n")}${HANDOUT_STYLE}</style>`;
  return [title, new Blob([`<!doctype html><html lang="en">${head}${sections.join("")}</html>`], { type: "text/html" })];
}
