/** @file Runs the engine off the page's thread. `connection.js` is the other end. */

import { Engine } from "./engine.js";
import { SearchError } from "./errors.js";

/** @type {any} */
let engine;

addEventListener("message", async ({ data: { id, api, method, parameters } }) => {
  engine ??= new Engine(api);
  /** @param {number[]} progress */
  const onProgress = (...progress) => postMessage({ id, progress });
  try {
    postMessage({ id, value: await engine[method](...parameters, onProgress) });
  } catch (error) {
    // A message keeps an error's text, but not its class.
    postMessage(error instanceof SearchError ? { id, refusal: error.message } : { id, error });
  }
});
