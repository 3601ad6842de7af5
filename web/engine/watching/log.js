/** @file Downloads the change log, which is the same for everyone, and checks it. */

import { DamagedError } from "../errors.js";
import { inflate, parseJson } from "../runtime/streams.js";
import { isSound } from "../snapshot/files.js";
import { call, send } from "../transport.js";
import { FORMAT } from "../wire/changes.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { Log, LogFile, LogPart } from "../wire/changes.js" */

export const API = new URL("../../api/v1/", import.meta.url).href;
// About the longest string that a browser can hold.
const MAX_PART_BYTES = 500_000_000;

/** @returns {Promise<Log>} */
export async function fetchLog() {
  return readable(await call({ method: "GET", url: `${API}changes/log` }));
}

/**
 * @param {LogFile} file
 * @param {(bytes: number) => void} onBytes Told the size of each piece that arrives.
 */
export async function download(file, onBytes) {
  const url = `${API}changes/files/${file.name}`;
  const packed = await send({ method: "GET", url }, { mostBytes: file.bytes, onBytes });
  if (!(await isSound(file, packed))) throw damaged("its content does not match its name");
  return packed;
}

/**
 * @param {Bytes} packed
 * @returns {Promise<LogPart>}
 */
export async function unpack(packed) {
  const part = await inflate(packed, MAX_PART_BYTES)
    .then(parseJson)
    .catch(() => Promise.reject(damaged("it cannot be unpacked, or is too large")));
  return readable(part);
}

/**
 * @template {{ format: number }} Answer
 * @param {Answer} answer
 */
function readable(answer) {
  if (answer.format >= 1 && answer.format <= FORMAT) return answer;
  throw new DamagedError("The change log is in a format that this page cannot read. Reload it.");
}

/** @param {string} cause */
function damaged(cause) {
  return new DamagedError(`The file is damaged: ${cause}. Tell the site's operator if this lasts.`);
}
