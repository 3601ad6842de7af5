"""The JavaScript that runs inside a page. The page can tamper with it, so it guards nothing."""

# Runs before the page's own scripts. A short timer often stands between a page and its content.
PREPARE = """(() => {
  const { setTimeout: set, clearTimeout: clear } = window;
  const timers = new Set();
  const state = (window[Symbol.for("hushfind")] = { timers, watchedUntil: 3000 });
  window.setTimeout = (handler, delay, ...rest) => {
    const id = set(handler, delay, ...rest);
    const isEarly = document.readyState !== "complete" || performance.now() < state.watchedUntil;
    if (delay <= 3000 && isEarly) {
      timers.add(id);
      set(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };
  window.open = () => null;
  window.print = () => {};
})()"""

# Gives null while more is to come, and otherwise a number that changes as the page grows.
PROGRESS = """() => {
  const { timers } = window[Symbol.for("hushfind")] ?? {};
  if (document.readyState !== "complete" || timers?.size) return null;
  const text = document.documentElement?.textContent ?? "";
  return text.length + document.getElementsByTagName("*").length;
}"""

# Writes the tree as it is shown, with open shadow roots and same-origin frames in their places.
# Gives null if that is longer than the limit.
SERIALISE = r"""(limit) => {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const UNSEEN = /^(script|style|noscript|template)$/;
  const escape = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const shown = (node) => {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };
  let html = "<!doctype html>";
  const write = (node) => {
    if (html.length > limit) return;
    if (node.nodeType === Node.TEXT_NODE) html += escape(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const tag = node.localName;
    if (tag === "script" && node.type === "application/ld+json") html += node.outerHTML;
    if (UNSEEN.test(tag)) return;
    html += `<${tag}`;
    for (const { name, value } of Array.from(node.attributes)) {
      // Frames and the History API move the base that a relative address starts from.
      const isAddress = (name === "href" || name === "src") && typeof node[name] === "string";
      const text = isAddress ? node[name] : value;
      if (!text.startsWith("data:")) html += ` ${name}="${escape(text)}"`;
    }
    html += ">";
    shown(node).forEach(write);
    if (!VOID.test(tag)) html += `</${tag}>`;
    if (tag === "iframe") node.contentDocument?.body?.childNodes.forEach(write);
  };
  document.childNodes.forEach(write);
  return html.length > limit ? null : html;
}"""
