/**
 * @file How the box looks. It takes the page's font and colours, and any rule of the page's wins.
 *
 * A browser fetches an image or a font when it first needs it, so such a request could say what a
 * search found. Results therefore show no image, and their fonts are fetched before any search.
 */

const MOST_FONT_FILES = 40; // A Chinese or Japanese font comes in a hundred or more.
const TINT = "color-mix(in srgb, currentColor";
const RESULTS = "hushfind-search .hushfind-results";

/** @type {Record<string, string>} */
const DEFAULTS = {
  "": "display: block",
  input:
    "box-sizing: border-box; width: 100%; padding: .5em .75em; font: inherit; color: inherit;" +
    `background: transparent; border: 1px solid ${TINT} 45%, transparent); border-radius: .4em`,
  "input::placeholder": "color: inherit; opacity: .7",
  ".hushfind-status:not(:empty)": "margin: .6em 0; font-size: .875em",
  ".hushfind-hit": "margin: 1em 0; overflow-wrap: anywhere",
  ".hushfind-title": "font-size: 1.1em; font-weight: 600",
  ".hushfind-note": "font-size: .85em; opacity: .8",
  button:
    "padding: .25em .75em; font: inherit; color: inherit; background: transparent; cursor: pointer;" +
    `border: 1px solid ${TINT} 45%, transparent); border-radius: .4em`,
  mark: `color: inherit; background: ${TINT} 14%, transparent); font-weight: 600`,
};

/** Adds the rules, in a way that a strict content security policy allows. */
export function addStyles() {
  const defaults = Object.entries(DEFAULTS).map(([part, rules]) => {
    const [own, pseudo] = part.split(/(?=::)/);
    return `:where(hushfind-search ${own ?? ""})${pseudo ?? ""} { ${rules} }`;
  });
  const sheet = new CSSStyleSheet();
  // Among important rules, one in a layer beats any outside.
  sheet.replaceSync(
    `${defaults.join("")} @layer hushfind {` +
      `${RESULTS} * { background-image: none !important; mask-image: none !important;` +
      "font-family: inherit !important; font-style: normal !important }" +
      `${RESULTS} ::before, ${RESULTS} ::after { content: none !important } }`,
  );
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/**
 * Fetches every file of the fonts that an element's text could use, or else gives up that font.
 * @param {HTMLElement} part
 */
export function settleFonts(part) {
  /** @param {string} family */
  const bare = (family) => family.trim().replace(/^["']|["']$/g, "").toLowerCase();
  const { fontFamily } = getComputedStyle(part);
  const kept = fontFamily.split(",").filter((family) => {
    /** @type {FontFace[]} */
    const own = [];
    document.fonts.forEach((face) => void (bare(face.family) === bare(family) && own.push(face)));
    const upright = own.filter(({ style }) => style !== "italic");
    const faces = upright.length ? upright : own;
    if (faces.length > MOST_FONT_FILES) return false;
    for (const face of faces) face.load().catch(() => {}); // The browser then uses the next font.
    return true;
  });
  part.style.setProperty("font-family", kept.join() || "sans-serif", "important");
  part.style.setProperty("font-style", "normal", "important");
}
