// Shows the server's HTML, and reports the `value` of whichever button in it is pressed.

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".picker") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "picker";
  if (root.shown !== data.html) {
    const focused = root.querySelector(":focus")?.value;
    root.innerHTML = root.shown = data.html;
    [...root.querySelectorAll("button")].find(({ value }) => value === focused)?.focus({ preventScroll: true });
  }
  root.onclick = ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    setStateValue("action", { id: Math.random(), value: button.value });
    // On a phone the answer is not beside the buttons but above them.
    const answer = data.reveal && document.querySelector(`.st-key-${data.reveal}`);
    if (answer && answer.getBoundingClientRect().bottom <= root.getBoundingClientRect().top) {
      answer.scrollIntoView({ block: "start" });
    }
  };
}
