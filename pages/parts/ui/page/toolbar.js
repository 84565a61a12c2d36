// What the toolbar's buttons do. Their panel lies outside Streamlit's part of the page.

function sharedLink() {
  const classroom = document.querySelector(".toolbar")?.dataset.address;
  const isOwnComputer = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);
  return (isOwnComputer && classroom ? new URL(classroom) : location).origin + location.pathname + location.search;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function openPanel(button, ...children) {
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
  const panel = element("div", { className: "toolbar-panel", popover: "auto" }, ...children);
  const { bottom, right } = button.closest(".toolbar").getBoundingClientRect();
  Object.assign(panel.style, { color, backgroundColor, top: `${bottom + 4}px`, right: `${Math.min(innerWidth - right, innerWidth / 30)}px` });
  panel.style.fontFamily = getComputedStyle(button).fontFamily || fontFamily;
  panel.ontoggle = ({ newState }) => newState === "closed" && panel.remove();
  document.body.append(panel);
  panel.showPopover();
  panel.querySelector("button, input").focus();
  return panel;
}

function saveFile(blob, words, extension) {
  const name = words.join(" ").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 90).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function offerToSave(button) {
  const source = document.querySelector(".st-key-heading .source")?.innerText ?? "";
  const saveHandout = async ({ target }) => {
    target.disabled = true;
    const [title, file] = await handoutAsFile((words) => (target.textContent = words));
    saveFile(file, [title, "handout"], "html");
    panel.remove();
  };
  const rows = findFigures().map((figure) => {
    const name = figureName(figure);
    const saving = (kind) => element("button", {
      ariaLabel: `${name} as ${kind.toUpperCase()}`,
      onclick: async () => saveFile(await figureAsFile(figure, kind), [source, name], kind),
    }, kind.toUpperCase());
    return element("div", {}, element("span", {}, name), saving("svg"), saving("png"));
  });
  const about = document.querySelector(".lesson") ? "Every step of this lesson, in one file." : "This screen with its settings, in one file.";
  const handout = element("button", { onclick: saveHandout }, "Save as handout");
  const panel = openPanel(button, element("div", {}, element("span", {}, about), handout), ...rows);
}

function copyLink(button) {
  const field = element("input", { value: sharedLink(), readOnly: true, ariaLabel: "Link to this screen" });
  const note = element("span", {});
  openPanel(button, element("div", {}, field), element("div", {}, note));
  field.select();
  // The newer clipboard interface is absent on a classroom's plain HTTP.
  note.textContent = document.execCommand("copy") ? "The link is copied. It holds no uploads or drawings." : "Copy this link.";
}

function switchProjector() {
  const url = new URL(location);
  if (url.searchParams.has("projector")) url.searchParams.delete("projector");
  else url.searchParams.set("projector", "true");
  openAddress(url, { replace: true });
}

addEventListener("click", ({ target }) => {
  const button = target.closest?.(".toolbar button");
  if (button) ({ projector: switchProjector, link: copyLink, save: offerToSave })[button.dataset.action](button);
});
