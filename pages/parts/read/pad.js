// A drawing pad for mouse, touch and pen. It reports all its strokes when one ends.
const SVG = "http://www.w3.org/2000/svg";
const LEAST_STEP = 1.5;

export default function ({ parentElement, data, setStateValue }) {
  const pad = parentElement.querySelector(".pad");
  if (pad.dataset.ready) return; // Streamlit calls this again on every rerun
  pad.dataset.ready = "true";
  const surface = pad.querySelector("svg");
  surface.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
  let strokes = data.strokes;
  let cleared = [];
  let pointer = null;

  function trace(path, points) {
    const spread = (axis) => {
      const values = points.map((point) => point[axis]);
      return Math.max(...values) - Math.min(...values);
    };
    path.setAttribute("d", `M${points[0]}L${points.join(" ")}`);
    path.setAttribute("stroke-width", Math.max(spread(0), spread(1)) < data.pen ? data.dot : data.pen);
    return path;
  }

  function redraw() {
    const paths = strokes.map((points) => trace(document.createElementNS(SVG, "path"), points));
    surface.replaceChildren(...paths);
    pad.classList.toggle("used", strokes.length > 0);
  }

  function report() {
    redraw();
    setStateValue("action", { id: Math.random(), value: structuredClone(strokes) });
  }

  function position(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(surface.getScreenCTM().inverse());
    const within = (value, limit) => Math.round(Math.min(Math.max(value, 0), limit));
    return [within(x, data.width), within(y, data.height)];
  }

  surface.onpointerdown = (event) => {
    if (pointer !== null || event.button !== 0) return; // a resting palm, or another button
    pointer = event.pointerId;
    surface.setPointerCapture(pointer);
    strokes.push([position(event)]);
    cleared = [];
    redraw();
  };
  surface.onpointermove = (event) => {
    if (event.pointerId !== pointer) return;
    const points = strokes.at(-1);
    const [x, y] = position(event);
    if (Math.hypot(x - points.at(-1)[0], y - points.at(-1)[1]) < LEAST_STEP) return;
    points.push([x, y]);
    trace(surface.lastChild, points);
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    report();
  };
  // After a fast stroke a phone takes the next tap to stop a fling, and sends no click for it.
  function onPress(selector, act) {
    const button = pad.querySelector(selector);
    const press = () => {
      act();
      pointer = null;
      report();
    };
    button.onpointerdown = (event) => event.button === 0 && press();
    button.onclick = (event) => event.detail === 0 && press(); // from the keyboard
  }
  onPress(".undo", () => ([strokes, cleared] = [strokes.length ? strokes.slice(0, -1) : cleared, []]));
  onPress(".clear", () => ([strokes, cleared] = [[], strokes.length ? strokes : cleared]));
  redraw();
}
