/** @file Reads streams of bytes, and stops as soon as one is longer than it should be. */

import { joined } from "./numbers.js";

/** @import { Bytes } from "./numbers.js" */

/**
 * Returns a stream's bytes. If there are too many, it is cut off one byte past `mostBytes`.
 * @param {?ReadableStream<Uint8Array>} stream
 * @param {number} mostBytes
 * @param {(bytes: number) => void} [onBytes] Told the size of each piece.
 */
export async function collect(stream, mostBytes, onBytes) {
  const reader = stream?.getReader();
  const pieces = [];
  for (let room = mostBytes + 1; reader && room > 0;) {
    const { value } = await reader.read();
    if (!value) break;
    pieces.push(value.subarray(0, Math.min(room, value.length)));
    onBytes?.(value.length);
    room -= value.length;
  }
  await reader?.cancel();
  return joined(pieces);
}

/**
 * Opens raw deflate.
 * @param {Bytes} data
 * @param {number} mostBytes
 */
export function inflate(data, mostBytes) {
  // The browser inflates a whole piece at once, so small pieces bound what a bomb can cost.
  const pieceBytes = 1 << 16;
  let at = 0;
  const source = new ReadableStream({
    pull(stream) {
      if (at < data.length) stream.enqueue(data.subarray(at, (at += pieceBytes)));
      else stream.close();
    },
  });
  return collect(source.pipeThrough(new DecompressionStream("deflate-raw")), mostBytes);
}

/** @param {Bytes} bytes */
export function parseJson(bytes) {
  return JSON.parse(new TextDecoder().decode(bytes));
}
