// Draws the line, its squares and the loss surface at the pointer's own pace. The engine sends the
// loss as a quadratic form of the line's two heights, so nothing here waits for the server.

const SVG = "http://www.w3.org/2000/svg";
const GLIDE_MS = 900;
const RINGS = 7;
const KEY_STEP = 0.01;

const times = (matrix, [a, b]) => matrix.map(([p, q]) => p * a + q * b);
const numeral = (value) => Number(value.toPrecision(4)).toLocaleString("en-US", { maximumSignificantDigits: 4, notation: value > 1e9 || (value && value < 1e-4) ? "scientific" : "standard" });

function shape(tag, className, attributes, words = "") {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries({ class: className, ...attributes })) node.setAttribute(name, value);
  node.textContent = words;
  return node;
}

function ticks([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * [1, 2, 5, 10].find((multiple) => (high - low) / (power * multiple) < 8);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => Number(((first + n) * step).toPrecision(12)));
}

function create(root, say) {
  const [plane, surface] = root.querySelectorAll("svg");
  const view = { data: null, heights: null, send: null, awaited: null };
  let drag = null;
  let glide = 0;
  let rim = 0; // the loss above the least at the bowl's edge
  let scales;

  const offset = () => view.heights.map((height, n) => height - view.data.best[n]);
  const excess = () => Math.hypot(...times(view.data.root, offset())) ** 2;

  // The handles last from frame to frame, so that they keep the keyboard's focus and the finger.
  const handles = [say("Left end of your line"), say("Right end of your line")].map((name, n) => {
    const handle = shape("circle", "handle", { tabindex: 0, role: "slider", "aria-label": name });
    handle.onkeydown = (event) => {
      const way = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }[event.key];
      if (!way) return;
      event.preventDefault();
      move(view.heights.map((height, m) => height + (m === n) * way * KEY_STEP));
      report();
    };
    return handle;
  });
  const [axes, scene] = [shape("g", "", {}), shape("svg", "", {})];
  plane.append(axes, scene, ...handles);

  function layOut() {
    const { frame, names, height } = view.data;
    for (const svg of [plane, surface]) svg.style.height = `${Math.min(height, 0.95 * root.clientWidth)}px`;
    plane.style.setProperty("--shade", Math.min(0.22, 2.5 / view.data.x.length)); // many squares overlap
    const { width, height: tall } = plane.getBoundingClientRect();
    const em = parseFloat(getComputedStyle(plane).fontSize);
    const left = em * (2 + 0.55 * Math.max(...ticks(frame[1]).map((value) => `${value}`.length)));
    const [across, down] = [width - left - em, tall - 3 * em];
    const x = (value) => (across * (value - frame[0][0])) / (frame[0][1] - frame[0][0]);
    const y = (value) => down * (1 - (value - frame[1][0]) / (frame[1][1] - frame[1][0]));
    scales = { left, across, down, x, y, em };
    plane.setAttribute("viewBox", `0 0 ${width} ${tall}`);
    for (const [name, value] of Object.entries({ x: left, width: across, height: down })) scene.setAttribute(name, value);
    const middle = { "text-anchor": "middle" };
    axes.replaceChildren(
      ...ticks(frame[1]).flatMap((value) => [
        shape("path", "grid", { d: `M${left},${y(value)}h${across}` }),
        shape("text", "", { x: left - 6, y: Math.max(y(value) + em / 3, 0.8 * em), "text-anchor": "end" }, value),
      ]),
      ...ticks(frame[0]).map((value) => shape("text", "", { x: left + x(value), y: down + 1.2 * em, ...middle }, value)),
      shape("text", "", { x: left + across / 2, y: tall - 0.4 * em, ...middle }, names[0]),
      shape("text", "", { transform: `translate(${em},${down / 2}) rotate(-90)`, ...middle }, names[1]),
    );
  }

  function drawSquares() {
    const { left, across, down, x, y, em } = scales;
    const [[x0, x1], [y0, y1]] = [view.data.handles.map(x), view.heights.map((height) => down * (1 - height))];
    const lineAt = (pixel) => y0 + ((y1 - y0) * (pixel - x0)) / (x1 - x0);
    const points = view.data.x.map((value, n) => [x(value), y(view.data.y[n])]);
    const squares = points.map(([cx, cy]) => {
      const side = Math.abs(cy - lineAt(cx));
      const isLeft = cy < lineAt(cx) === y1 < y0; // on the side that the line does not cross
      return shape("rect", "square", { x: cx - isLeft * side, y: Math.min(cy, lineAt(cx)), width: side, height: side });
    });
    scene.replaceChildren(
      ...squares,
      shape("path", "line", { d: `M0,${lineAt(0)}L${across},${lineAt(across)}` }),
      ...points.map(([cx, cy]) => shape("circle", "point", { cx, cy, r: 0.37 * em })),
    );
    [[x0, y0], [x1, y1]].forEach(([cx, cy], n) => {
      const place = { cx: left + cx, cy: Math.min(Math.max(cy, 0), down), r: 0.75 * em, "aria-valuenow": Math.round(100 * view.heights[n]) };
      for (const [name, value] of Object.entries(place)) handles[n].setAttribute(name, value);
    });
  }

  function drawSurface() {
    const { width, height } = surface.getBoundingClientRect();
    surface.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const { em } = scales;
    const [reach, depth] = [0.22 * width, 0.085 * height];
    const floor = height - 2 * depth - 0.5 * em;
    const rise = floor - 2 * depth - 1.5 * em;
    // Floor units run from -1 to 1 over the bowl, and heights from 0 to 1.
    const at = ([a, b], up = 0) => [width / 2 + (a - b) * reach, floor - (a + b) * depth - up * rise];
    const ring = (radius, up) => `M${view.data.contour.map(([a, b]) => at([a * radius, b * radius], up)).join("L")}Z`;
    const radii = Array.from({ length: RINGS }, (_, n) => (n + 1) / RINGS);
    const ribs = view.data.contour.filter((_, n) => n % 4 === 0)
      .map(([a, b]) => `M${[0, ...radii].map((radius) => at([a * radius, b * radius], radius ** 2)).join("L")}`);
    const [here, up] = [times(view.data.to_floor, offset()).map((value) => value / Math.sqrt(rim)), excess() / rim];
    const [[cx, cy], [bestX, bestY]] = [at(here, up), at([0, 0])];
    const label = (words, place, anchor) => shape("text", "", { x: at(place)[0], y: at(place)[1] + 1.2 * em, "text-anchor": anchor }, words);
    surface.replaceChildren(
      shape("path", "grid", { d: `M${[[-1, -1], [1, -1], [1, 1], [-1, 1]].map((corner) => at(corner)).join("L")}Z` }),
      label(`${say("intercept")} θ₀ ↗`, [0, -1], "start"),
      label(`↖ ${say("slope")} θ₁`, [-1, 0], "end"),
      shape("text", "sentence", { x: width / 2, y: em, "text-anchor": "middle" }, say("Every line is a point. Its height is the loss S.")),
      ...radii.map((radius) => shape("path", "ring", { d: ring(radius, radius ** 2) })),
      shape("path", "rib", { d: ribs.join("") }),
      shape("path", "level", { d: ring(Math.sqrt(up), up) }),
      shape("path", "drop", { d: `M${cx},${cy}L${at(here)}` }),
      shape("circle", "best", { cx: bestX, cy: bestY, r: 0.35 * em }),
      shape("circle", "now", { cx, cy, r: 0.6 * em }),
    );
  }

  function move(heights) {
    view.heights = heights;
    const { least } = view.data;
    rim = Math.max(rim, excess(), least, Number.MIN_VALUE); // the bowl grows to hold the point
    const isSolved = Math.hypot(...offset()) < 1e-5;
    for (const part of root.querySelectorAll(".bars, .pictures")) part.classList.toggle("solved", isSolved);
    root.querySelector(".total").textContent = numeral(least + excess());
    root.querySelector(".minimum").textContent = numeral(least);
    root.querySelector(".yours").style.width = `${(100 * (least + excess())) / (least + rim)}%`;
    root.querySelector(".least").style.width = `${(100 * least) / (least + rim)}%`;
    drawSquares();
    drawSurface();
  }

  function report() {
    view.awaited = Math.random();
    view.send("action", { id: view.awaited, value: view.heights.map((height) => Number(height.toFixed(7))) });
  }

  const grabbed = ({ clientX, clientY }) => handles.findIndex((handle) => {
    const { x, y, width } = handle.getBoundingClientRect();
    return Math.hypot(clientX - x - width / 2, clientY - y - width / 2) < 30;
  });
  // A finger on a handle drags it; anywhere else it scrolls the page.
  plane.addEventListener("touchstart", (event) => grabbed(event.touches[0]) >= 0 && event.preventDefault(), { passive: false });
  plane.onpointerdown = (event) => {
    if (event.pointerType === "touch" && grabbed(event) < 0) return;
    cancelAnimationFrame(glide);
    glide = 0;
    drag = { handle: grabbed(event), y: event.clientY, from: view.heights };
    plane.setPointerCapture(event.pointerId);
  };
  plane.onpointermove = (event) => {
    if (!drag) return;
    const lift = (drag.y - event.clientY) / scales.down;
    move(drag.from.map((height, n) => ([n, -1].includes(drag.handle) ? Math.min(Math.max(height + lift, 0), 1) : height)));
  };
  plane.onpointerup = plane.onpointercancel = () => {
    if (drag) report();
    drag = null;
  };
  root.querySelector("button").onclick = () => {
    const [from, started] = [view.heights, performance.now()];
    cancelAnimationFrame(glide);
    glide = requestAnimationFrame(function frame() {
      const left = Math.max(1 - (performance.now() - started) / GLIDE_MS, 0) ** 2;
      move(view.data.best.map((best, n) => best + left * (from[n] - best)));
      glide = left ? requestAnimationFrame(frame) : 0;
      if (!left) report();
    });
  };

  view.receive = (data) => {
    if (data.taken === view.awaited) view.awaited = null;
    const isNewData = `${data.root}${data.best}` !== `${view.data?.root}${view.data?.best}`;
    view.data = data;
    if (!drag && !glide && view.awaited === null) view.heights = data.heights;
    if (isNewData) rim = 1.7 * excess();
    layOut();
    move(view.heights);
  };
  new ResizeObserver(() => root.clientWidth && view.receive(view.data)).observe(root);
  return view;
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".squares");
  root.view ??= create(root, lab.translator(data.words));
  root.view.send = setStateValue;
  root.view.receive(data);
}
