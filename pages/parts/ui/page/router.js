// Links inside the lab, the browser's history, and the keys that step through a lesson.

// Streamlit would add an entry to the history for each write to the address, so that Back
// stepped through half-made ones. Here only following a link adds one.
const addEntry = history.pushState.bind(history);
history.pushState = history.replaceState.bind(history);

// Loading the page anew would start a new session, without the visitor's uploads.
function openAddress(url, { replace = false } = {}) {
  (replace ? history.replaceState.bind(history) : addEntry)(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

function destination(target) {
  if (target.closest("button[data-testid=stLogoLink]")) return new URL(".", location);
  const link = target.closest("a[href]:not([download], [target=_blank], [href^='#'])");
  return link?.origin === location.origin && link.protocol === location.protocol ? new URL(link.href) : null;
}

// The window hears a click last, so Streamlit has already acted on those that are its own.
addEventListener("click", (event) => {
  const url = event.target instanceof Element && destination(event.target);
  if (!url) return;
  if (event.defaultPrevented || event.target.closest("button")) {
    if (url.pathname !== location.pathname) addEntry(null, "", url);
  } else if (!(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    openAddress(url, { replace: url.href === location.href });
  }
});

// A presenter's clicker sends Page Up and Page Down, or the arrows. Controls keep their arrows.
addEventListener("keydown", (event) => {
  const way = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 }[event.key];
  const steps = document.querySelectorAll(".steps-of-lesson a");
  if (!way || !steps.length || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const usesArrows = "input, textarea, canvas, [role=slider], [role=tab], [role=radio]";
  if (event.key.startsWith("Arrow") && event.composedPath()[0].matches?.(usesArrows)) return;
  event.preventDefault();
  event.stopPropagation();
  // Counted from the address, which a quick second press finds newer than the panel.
  const step = Number(new URLSearchParams(location.search).get("step")) + way;
  if (step > 0) (steps[step - 1] ?? document.querySelector(".lesson a.next"))?.click();
}, { capture: true });
