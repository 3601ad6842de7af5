/** @file Gives up on a browser's storage that never answers. */

const STORAGE_SECONDS = 10;

/**
 * Returns the answer, or throws a `TimeoutError`.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T>}
 */
export function inTime(answer) {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new DOMException("Storage did not answer.", "TimeoutError"));
    const timer = setTimeout(giveUp, STORAGE_SECONDS * 1000);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
