// Moves the three charts through the recorded steps, without the server. Plotly's own frames can
// neither take a single step nor link separate charts, which is what lets these stack on a phone.
// Streamlit's copy of Plotly is `window.Plotly` once a chart is on the page.

const SLOW_FRAMES = 16; // most of the movement is in the first steps
const SLOW_FRAME_MS = 220;
const REST_MS = 4000;
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

function moveTraces(key, data) {
  const chart = document.querySelector(`.st-key-${key} .js-plotly-plot`);
  if (!chart?.data) return;
  const traces = [chart.data.length - 3, chart.data.length - 2];
  // A frame that the next one overtakes is rejected, and no longer wanted.
  window.Plotly.animate(chart, { data, traces }, AT_ONCE).catch(() => {});
}

export default function ({ parentElement, data }) {
  const [play, back, forward, scrubber, readout] = parentElement.querySelector(".player").children;
  const say = lab.translator(data.words);
  const last = data.steps.length - 1;
  const wasMoved = scrubber.max !== "" && scrubber.value !== scrubber.max;
  const frameMs = (frame) =>
    frame < SLOW_FRAMES ? SLOW_FRAME_MS : Math.min(REST_MS / (last - SLOW_FRAMES), SLOW_FRAME_MS);
  let shown = last;

  function describe() {
    scrubber.value = shown;
    const [step, steps] = [shown, last].map((frame) => data.steps[frame].toLocaleString("en-US"));
    const { symbol, before, rates, directions, after } = data.worked;
    const short = (value) => `${Number(value.toPrecision(3))}`.replace(/^(-?)0\.0000\d+/, () => value.toExponential(1)).replace(/^-/, "−");
    const pair = (values) => `(${values[shown].map(short).join(", ")})`;
    const worked = shown
      ? `${symbol} ← ${pair(before)} − ${short(rates[shown])} × ${pair(directions)} = ${pair(after)}`
      : say("{symbol} starts at {values}", { symbol, values: pair(after) });
    const loss = data.losses[shown].toPrecision(5);
    readout.textContent = say("Step {step} of {steps} · loss {loss}", { step, steps, loss }) + `\n${worked}`;
  }

  function show(frame) {
    shown = Math.max(0, Math.min(frame, last));
    describe();
    const earlier = data.lines.slice(0, Math.min(shown, data.ghosts));
    moveTraces("race-line", [
      { x: earlier.flatMap(() => [...data.ends, null]), y: earlier.flatMap((y) => [...y, null]) },
      { x: data.ends, y: data.lines[shown] },
    ]);
    for (const [key, [x, y]] of Object.entries(data.trails)) {
      const trail = { x: x.slice(0, shown + 1), y: y.slice(0, shown + 1) };
      moveTraces(key, [trail, { x: [x[shown]], y: [y[shown]] }]);
    }
  }

  function pause() {
    cancelAnimationFrame(play.request);
    play.textContent = say("Play");
  }

  function start() {
    play.textContent = say("Pause");
    if (shown === last) show(0);
    let due = performance.now() + frameMs(shown);
    play.request = requestAnimationFrame(function tick(now) {
      let frame = shown;
      while (now >= due && frame < last) due += frameMs(++frame);
      if (frame !== shown) show(frame);
      if (shown === last) pause();
      else play.request = requestAnimationFrame(tick);
    });
  }

  function jump(frame) {
    pause();
    show(frame);
  }

  play.onclick = () => (play.textContent === say("Play") ? start() : pause());
  back.onclick = () => jump(shown - 1);
  forward.onclick = () => jump(shown === last ? 0 : shown + 1);
  scrubber.oninput = () => jump(scrubber.valueAsNumber);
  scrubber.max = last;
  pause();
  // A chart that the new run leaves unchanged is not drawn again, and would stay at the old step.
  if (wasMoved) show(last);
  else describe();
  return pause;
}
