// Any figure on the screen as SVG or PNG, dark on white whatever the theme.

const FIGURES = ".js-plotly-plot, .sheet, .confusion, svg[role=img], [data-figure]";
const INK = "#1b2733";
const FONT = "Arial, sans-serif"; // the page's own font would not travel with the file
const PRINT_WIDTH = 2400; // pixels: eight inches at 300 dots an inch
const OWN_DIRECTION = "<style>text { unicode-bidi: plaintext; }</style>"; // each label runs the way of its letters
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap",
  "stroke-linejoin", "opacity", "font-size", "font-weight", "text-anchor", "dominant-baseline", "display", "image-rendering",
  "direction", "unicode-bidi"];

const escapeXml = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const isShown = (node) => node.getClientRects().length > 0 || getComputedStyle(node).display === "contents";
const mainArea = () => document.querySelector("[data-testid=stMainBlockContainer]");
const childrenOf = (node) => [...(node.shadowRoot ?? node).childNodes];
const svgAddress = (svg) => `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;

function findFigures(node = mainArea()) {
  if (!(node instanceof Element) || !isShown(node) || node.matches("[data-testid=stHeaderActionElements], button")) return [];
  return node.matches(FIGURES) ? [node] : childrenOf(node).flatMap((child) => findFigures(child));
}

function figureName(figure) {
  const layout = figure._fullLayout;
  if (!layout) {
    const own = figure.dataset.figure || figure.getAttribute("aria-label");
    return own || figure.querySelector("img")?.alt || (figure.matches(".confusion") ? say("Confusion matrix") : say("Figure"));
  }
  if (figure.layout.meta) return figure.layout.meta;
  const { xaxis, yaxis, zaxis } = figure.layout.scene ?? figure.layout;
  const plain = (part) => new DOMParser().parseFromString(part?.title?.text ?? "", "text/html").body.textContent;
  const [up, across] = [plain(zaxis ?? yaxis), plain(xaxis)];
  return up && across ? say("{up} against {across}", { up, across }) : up || across || plain(figure.layout) || say("Figure");
}

async function chartAsSvg(chart) {
  const axis = { gridcolor: "#e3e8ee", linecolor: "#8793a0", zeroline: false };
  const template = { layout: { font: { color: INK, family: FONT }, xaxis: axis, yaxis: axis } };
  const { width, height } = chart._fullLayout;
  const layout = { ...chart.layout, template, font: { size: chart._fullLayout.font.size }, paper_bgcolor: "white", plot_bgcolor: "white" };
  const svg = await window.Plotly.toImage({ data: chart.data, layout }, { format: "svg", width, height, imageDataOnly: true });
  return { svg: svg.replace(/<\/svg>$/, `${OWN_DIRECTION}$&`), width, height };
}

// The theme's text and background become ink and paper; every other colour stays.
function forPrint(colour) {
  const theme = getComputedStyle(document.querySelector(".stApp"));
  return colour === theme.color ? INK : colour === theme.backgroundColor ? "white" : colour;
}

function drawingAsSvg(drawing, { x, y, width, height }) {
  const copy = drawing.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [drawing, ...drawing.querySelectorAll("*")].forEach((node, index) => {
    const style = getComputedStyle(node);
    copies[index].style.cssText = PAINT.map((name) => `${name}:${forPrint(style.getPropertyValue(name))}`).join(";");
  });
  for (const [name, value] of Object.entries({ x, y, width, height })) copy.setAttribute(name, value);
  return new XMLSerializer().serializeToString(copy);
}

// Not every program that opens an SVG keeps small pictures sharp, so they are enlarged here.
function bitmapAddress(picture) {
  const [width, height] = [picture.naturalWidth ?? picture.width, picture.naturalHeight ?? picture.height];
  const zoom = Math.max(1, Math.round(PRINT_WIDTH / Math.max(width, height)));
  if (!width || getComputedStyle(picture).imageRendering !== "pixelated") return picture.src ?? picture.toDataURL();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * zoom, height: height * zoom });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

// Draws a piece of the page where the browser has laid it out: its fills, pictures and words.
function elementAsSvg(figure) {
  const frame = figure.getBoundingClientRect();
  const edge = 6;
  let right = 0;
  const place = (box) => {
    right = Math.max(right, box.right - frame.left);
    return { x: box.left - frame.left + edge, y: box.top - frame.top + edge, width: box.width, height: box.height };
  };
  const rectangle = (box) => Object.entries(place(box)).map(([name, value]) => `${name}="${value.toFixed(1)}"`).join(" ");

  function words(node) {
    const style = getComputedStyle(node.parentElement ?? figure);
    return [...node.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { x, y, width, height } = place(range.getBoundingClientRect());
      return `<text x="${x + width / 2}" y="${y + 0.76 * height}" text-anchor="middle" font-size="${0.92 * parseFloat(style.fontSize)}" ` +
        `font-weight="${style.fontWeight}" fill="${forPrint(style.color)}">${escapeXml(word)}</text>`;
    }).join("");
  }

  function draw(node) {
    if (node instanceof Text) return words(node);
    if (!(node instanceof Element) || !isShown(node)) return "";
    const box = node.getBoundingClientRect();
    if (node instanceof SVGSVGElement) return drawingAsSvg(node, place(box));
    if (node.matches("img, canvas")) return `<image ${rectangle(box)} preserveAspectRatio="none" href="${escapeXml(bitmapAddress(node))}"/>`;
    const fill = getComputedStyle(node).backgroundColor;
    const behind = fill === "rgba(0, 0, 0, 0)" ? "" : `<rect ${rectangle(box)} fill="${forPrint(fill)}"/>`;
    return behind + childrenOf(node).map(draw).join("");
  }

  const body = draw(figure);
  const [width, height] = [right + 2 * edge, frame.height + 2 * edge].map(Math.ceil);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `font-family="${FONT}"><rect width="100%" height="100%" fill="white"/>${body}${OWN_DIRECTION}</svg>`;
  return { svg, width, height };
}

const figureAsSvg = async (figure) => (figure._fullLayout ? chartAsSvg(figure) : elementAsSvg(figure));

async function figureAsFile(figure, kind) {
  const { svg, width, height } = await figureAsSvg(figure);
  if (kind === "svg") return new Blob([svg], { type: "image/svg+xml" });
  const image = Object.assign(new Image(), { src: svgAddress(svg) });
  await image.decode();
  const zoom = PRINT_WIDTH / Math.max(width, height);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * zoom, height: height * zoom });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
