/** @file Says whether this browser has what searching and watching cannot do without. */

export const TOO_OLD =
  "This browser lacks features that Hushfind needs. Update it, or use another browser.";

/** Storage, workers and channels between tabs are not needed: the code does without them. */
export function isSupported() {
  try {
    new DecompressionStream("deflate-raw");
    return Boolean([].toSorted() && structuredClone(crypto.subtle.digest.name));
  } catch {
    return false;
  }
}
