// Turns clicks and drags on a Plotly chart into a new list of points. The server does the fitting.
// The list here leads until the server has taken the last edit, so that quick clicks all count.

const REACH = { mouse: 12, pen: 16, touch: 24 }; // pixels within which a press takes a point
const SLIP = 4; // pixels that a click may travel
const PATIENCE_MS = 1000; // for the server's answer
const FEWEST = 2;

function createEditor(container, most) {
  let points = [];
  let press = null;
  let awaited = null; // the id of the last edit, until the server has it
  let gesture = null; // new with each press, so that the server can undo a drag as one
  let isUnsent = false;
  let geometry = null;
  let timer;
  const editor = { send: null };
  const stop = new AbortController();

  // Follows the pointer at once, while the chart follows at the server's pace.
  const ghost = document.createElement("div");
  ghost.className = "point-ghost";

  function send() {
    [awaited, isUnsent] = [Math.random(), false];
    clearTimeout(timer);
    timer = setTimeout(() => isUnsent && send(), PATIENCE_MS);
    editor.send("action", { id: awaited, value: { points: structuredClone(points), gesture } });
  }

  editor.receive = ({ points: theirs, taken }) => {
    if (taken === awaited) awaited = null;
    if (awaited !== null) return;
    if (isUnsent) send();
    else if (!press) points = structuredClone(theirs);
    measure();
  };

  // Each answer rebuilds the chart, which is then not there to ask. Its axes stay as they were.
  function measure() {
    const layout = container.querySelector(".js-plotly-plot")?._fullLayout;
    const box = container.querySelector(".nsewdrag")?.getBoundingClientRect();
    const { left, top, width, height } = container.getBoundingClientRect();
    const isLaidOut = layout?.xaxis?.p2d && Math.hypot(layout.width - width, layout.height - height) < 2;
    if (!isLaidOut || !box?.width) return;
    const { xaxis, yaxis } = layout;
    geometry = { xaxis, yaxis, x: box.left - left, y: box.top - top, width: box.width, height: box.height };
  }

  // A press keeps its own, or a progress bar above the chart would move the point being dragged.
  const origin = () => press?.origin ?? container.getBoundingClientRect();

  function offset(event) {
    const { left, top } = origin();
    return [event.clientX - left - geometry.x, event.clientY - top - geometry.y];
  }

  function isOverAxes(event) {
    measure();
    if (!geometry) return false;
    const [x, y] = offset(event);
    return x >= 0 && y >= 0 && x <= geometry.width && y <= geometry.height;
  }

  function valueAt(axis, pixel, length) {
    const value = axis.p2d(Math.min(Math.max(pixel, 2), length - 2));
    const perPixel = Math.abs(axis.p2d(pixel + 1) - axis.p2d(pixel));
    const digits = Math.ceil(Math.log10(Math.abs(value) / perPixel)) + 1;
    return digits > 0 ? Number(value.toPrecision(Math.min(digits, 17))) : 0;
  }

  function pointAt(event) {
    const [x, y] = offset(event);
    return [valueAt(geometry.xaxis, x, geometry.width), valueAt(geometry.yaxis, y, geometry.height)];
  }

  const pixelOf = ([x, y]) => [geometry.xaxis.d2p(x), geometry.yaxis.d2p(y)];

  function nearest(event) {
    const [left, top] = offset(event);
    const distances = points.map(pixelOf).map(([x, y]) => Math.hypot(x - left, y - top)).map((distance) =>
      Number.isNaN(distance) ? Infinity : distance); // a log axis has no place for zero
    const least = Math.min(...distances);
    return least <= (REACH[event.pointerType] ?? REACH.mouse) ? distances.indexOf(least) : -1;
  }

  function showGhost() {
    const { left, top } = origin();
    const [x, y] = pixelOf(points[press.index]);
    Object.assign(ghost.style, { left: `${left + geometry.x + x}px`, top: `${top + geometry.y + y}px` });
    document.body.append(ghost);
  }

  function down(event) {
    if (press || event.button !== 0 || !isOverAxes(event)) return;
    let index = nearest(event);
    const isNew = index < 0;
    if (isNew && points.length >= most) return;
    gesture = Math.random();
    if (isNew) index = points.push(pointAt(event)) - 1;
    press = { index, isNew, moved: false, id: event.pointerId, x: event.clientX, y: event.clientY, origin: origin() };
    event.preventDefault();
    container.setPointerCapture(event.pointerId);
    showGhost();
    if (isNew) send();
  }

  function move(event) {
    if (!press && event.target.matches(".nsewdrag") && isOverAxes(event)) {
      event.target.style.cursor = nearest(event) < 0 ? "crosshair" : "grab";
    }
    if (press?.id !== event.pointerId) return;
    press.moved ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP;
    if (!press.moved) return;
    points[press.index] = pointAt(event);
    showGhost();
    // Each message interrupts the server's run, so a drag waits for an answer before the next.
    if (awaited === null) send();
    else isUnsent = true;
  }

  function up(event) {
    if (press?.id !== event.pointerId) return;
    const isRemoval = event.type === "pointerup" && !press.moved && !press.isNew && points.length > FEWEST;
    if (isRemoval) points.splice(press.index, 1);
    press = null;
    ghost.remove();
    if (isRemoval || isUnsent) send();
  }

  const handlers = { pointerdown: down, pointermove: move, pointerup: up, pointercancel: up };
  for (const [type, handler] of Object.entries(handlers)) {
    container.addEventListener(type, handler, { capture: true, signal: stop.signal });
  }
  container.dataset.editable = "";

  editor.remove = () => {
    stop.abort();
    clearTimeout(timer);
    ghost.remove();
    delete container.dataset.editable;
    delete container.pointEditor;
  };
  return editor;
}

// Runs again with each new `data`; what it returns runs when the editor leaves the page.
export default function ({ data, setStateValue }) {
  const container = document.querySelector(`.st-key-${data.container}`);
  const editor = (container.pointEditor ??= createEditor(container, data.most));
  editor.send = setStateValue;
  editor.receive(data);
  return editor.remove;
}
