// For a page with ldscope's iframes: makes each as tall as its demo, which web/js/embed.js reports.

const TALLEST = 20_000;

addEventListener("message", ({ data, source }) => {
  const frame = [...document.querySelectorAll("iframe")].find(({ contentWindow }) => contentWindow === source);
  const height = data?.ldscopeHeight;
  if (!frame || typeof height !== "number" || !/\/embed\.html#/.test(frame.src)) return;
  Object.assign(frame.style, { boxSizing: "content-box", height: `${Math.min(height, TALLEST)}px` });
});

// A frame may have told its height before this script came.
for (const frame of document.querySelectorAll('iframe[src*="embed.html#"]')) {
  /** @type {HTMLIFrameElement} */ (frame).contentWindow?.postMessage("ldscopeHeight", "*");
}
