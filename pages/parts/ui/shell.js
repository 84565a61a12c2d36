// Runs before Streamlit does: `runtime/index_page.py` puts it in the page.
(() => {
  // Under a right-to-left browser locale a slider's thumb is mirrored and its fill is not.
  // The pages are in English, so the widgets are told that the browser is too.
  Object.defineProperty(navigator, "language", { get: () => "en-US", configurable: true });

  // Streamlit would add an entry to the history for each write to the address, so that Back
  // stepped through half-made ones. Here only following a link adds one.
  const addEntry = history.pushState.bind(history);
  history.pushState = history.replaceState.bind(history);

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
      // Loading the page anew would start a new session, without the visitor's uploads.
      event.preventDefault();
      addEntry(null, "", url);
      dispatchEvent(new PopStateEvent("popstate"));
    }
  });
})();
