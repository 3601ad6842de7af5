/** @file Waits for something for a limited time. */

/**
 * Returns null if the answer is late. It leaves no timer, which would keep Node from exiting.
 * @template T
 * @param {Promise<T>} answer
 * @param {number} milliseconds
 * @returns {Promise<?T>}
 */
export function within(answer, milliseconds) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds, null);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
