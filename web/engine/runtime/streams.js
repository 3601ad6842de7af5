/** @file Reads streams of bytes, and stops as soon as one is longer than it should be. */

import { release } from "./numbers.js";

/** @import { Bytes } from "./numbers.js" */

const LARGE_BYTES = 200_000;

/**
 * Returns a stream's bytes. If there are too many, it is cut off one byte past `mostBytes`.
 * @param {?ReadableStream<Uint8Array>} stream
 * @param {number} mostBytes
 * @param {(bytes: number) => void} [onBytes] Told the size of each piece.
 */
export async function collect(stream, mostBytes, onBytes) {
  const reader = stream?.getReader();
  // A large limit is a file's own size. Filling that in place leaves no pile of pieces.
  let bytes = new Uint8Array(mostBytes > LARGE_BYTES && mostBytes < Infinity ? mostBytes : 0);
  let length = 0;
  while (reader && length <= mostBytes) {
    const { value } = await reader.read();
    if (!value) break;
    const piece = value.subarray(0, Math.min(mostBytes + 1 - length, value.length));
    if (length + piece.length > bytes.length) bytes = resized(bytes, 2 * length + piece.length);
    bytes.set(piece, length);
    length += piece.length;
    onBytes?.(value.length);
    if (value.length === value.buffer.byteLength) release(value);
  }
  await reader?.cancel();
  return length < bytes.length ? resized(bytes, length) : bytes;
}

/**
 * @param {Bytes} bytes They are used up.
 * @param {number} length
 */
function resized(bytes, length) {
  const moved = new Uint8Array(length);
  moved.set(bytes.subarray(0, length));
  release(bytes);
  return moved;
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
