// Steps through frames that the server has drawn, and tells it afterwards where the visitor stopped.

const REPORT_MS = 150;
const PLAY_MS = 14000;
const FRAME_MS = [400, 2200];

// Keeps the elements that both frames have, so that CSS transitions can move them.
function morph(node, next) {
  const [olds, news] = [[...node.childNodes], [...next.childNodes]];
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((made, index) => {
    const old = olds[index];
    if (!old) return node.append(made);
    if (old.nodeName !== made.nodeName || old instanceof Text) return old.replaceWith(made);
    for (const { name } of [...old.attributes]) if (!made.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of made.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    morph(old, made);
  });
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".stepper");
  const [player, stage] = root.children;
  const [play, back, forward, scrubber, readout] = player.children;
  const { frames, first } = data;
  const say = lab.translator(data.words);
  const last = first + frames.length - 1;
  const state = (root.state ??= {}); // this function runs again for each answer of the server

  function show(step) {
    state.step = Math.max(first, Math.min(step, last));
    for (const slot of stage.querySelectorAll("[data-slot]")) {
      const next = slot.cloneNode();
      next.innerHTML = frames[state.step - first][slot.dataset.slot];
      morph(slot, next);
    }
    scrubber.value = state.step;
    readout.textContent = scrubber.ariaValueText = say("{label} {step} of {last}", { label: data.label, step: state.step, last });
    back.ariaDisabled = state.step === first;
    forward.ariaDisabled = state.step === last;
  }

  function halt() {
    clearInterval(state.playing);
    clearTimeout(state.reporting);
    state.playing = state.reporting = null;
    play.textContent = say("Play");
  }

  function stopAt(step) {
    halt();
    show(step);
    state.reporting = setTimeout(() => {
      state.reporting = null;
      state.sent = Math.random();
      if (root.isConnected) setStateValue("action", { id: state.sent, value: state.step });
    }, REPORT_MS);
  }

  function start() {
    halt();
    play.textContent = say("Pause");
    const advance = () => (state.step + 1 < last && root.isConnected ? show(state.step + 1) : stopAt(last));
    state.playing = setInterval(advance, Math.max(FRAME_MS[0], Math.min(PLAY_MS / frames.length, FRAME_MS[1])));
    if (state.step === last) show(first);
    else advance();
  }

  play.onclick = () => (state.playing ? stopAt(state.step) : start());
  back.onclick = () => stopAt(state.step - 1);
  forward.onclick = () => stopAt(state.step + 1);
  scrubber.oninput = () => stopAt(scrubber.valueAsNumber);
  stage.onpointerdown = stage.onpointermove = ({ target, buttons, clientX, type }) => {
    if (buttons !== 1) return;
    if (target.matches("[data-scrub]")) {
      const { left, width } = target.getBoundingClientRect();
      stopAt(first + Math.floor(((clientX - left) / width) * frames.length));
    } else if (target.matches("[data-replay]") && type === "pointerdown") {
      for (const animation of stage.getAnimations({ subtree: true })) animation.currentTime = 0;
    }
  };

  player.hidden = !data.label;
  Object.assign(scrubber, { min: first, max: last, ariaLabel: data.label });
  if (state.html !== data.html) stage.innerHTML = data.html;
  // The server's step is old news while the visitor's is on its way there, unless a link changed it.
  const isAnswer = data.taken !== state.taken;
  const isMoved = state.html !== data.html || (data.step !== state.asked && !isAnswer);
  if (isMoved) halt();
  const isAhead = state.playing || state.reporting || (state.sent && state.sent !== data.taken);
  show(isAhead && !isMoved ? state.step : data.step);
  Object.assign(state, { html: data.html, asked: data.step, taken: data.taken });
}
