/** @file The visitor's choices, kept in this browser apart for each site's path, and never sent. */

/** @param {string} name */
const key = (name) => `hushfind-${name}:${new URL(".", location.href).pathname}`;

/**
 * Returns what was kept, or null if nothing was or the browser denies storage.
 * @param {string} name
 */
export function recall(name) {
  try {
    return localStorage.getItem(key(name));
  } catch {
    return null;
  }
}

/**
 * Says whether the browser allowed it.
 * @param {string} name
 * @param {?string} value Null removes it.
 */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(key(name));
    else localStorage.setItem(key(name), value);
    return true;
  } catch {
    return false;
  }
}
