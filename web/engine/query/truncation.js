/**
 * @file Cuts a query to what can be ranked within a tick, so that its round does not leave late.
 */

const MAX_TERMS_IN_A_TICK = 48;

/**
 * Returns the query without the words and phrases that are past the limit.
 * @param {import("./parser.js").Query} query
 */
export function shortened(query) {
  let room = MAX_TERMS_IN_A_TICK;
  const clauses = query.request.clauses
    .map(({ any, occur }) => ({
      any: any.filter(({ terms }) => (room -= terms.length) >= 0),
      occur,
    }))
    .filter(({ any }) => any.length);
  const request = { ...query.request, clauses };
  return { ...query, request, truncated: query.truncated || room < 0 };
}
