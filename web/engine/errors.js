/** @file What can go wrong in a search. No message holds a searched word. */

/** The site could not be reached, or refused. The message gives the cause and the remedy. */
export class SearchError extends Error {
  name = "SearchError";
}

/** The site answered 404, as it does for a snapshot that has been retired. */
export class NotFoundError extends SearchError {}

/** The site gave no answer at all. */
export class UnreachableError extends SearchError {}

/** What the site sent cannot be used. */
export class DamagedError extends SearchError {}

/** The operator keeps it from visitors. */
export class ForbiddenError extends SearchError {}

/**
 * Runs an update that a timer will try again, so that its failure leaves things as they are.
 * @param {() => Promise<unknown>} update
 */
export function whileReachable(update) {
  return update().catch((error) => {
    if (!(error instanceof SearchError)) throw error;
  });
}
