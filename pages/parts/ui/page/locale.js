// Under a right-to-left browser locale a slider's thumb is mirrored and its fill is not.
// The pages are in English, so the widgets are told that the browser is too.
Object.defineProperty(navigator, "language", { get: () => "en-US", configurable: true });
