/** @file The phrases that scripts put on the Changes page. Fixed text is in `changes.html`. */

export const english = {
  allChanges: "All changes",
  older: "Older changes",
  feed: "Atom feed",
  csv: "CSV",
  new: "New",
  changed: "Changed",
  removed: "Removed",
  added: "Added",
  withdrawn: "Withdrawn",
  isWithdrawn: "This site has withdrawn the document, and gives neither its text nor its versions.",
  isPrivate: "This site does not publish earlier versions of this file.",
  seenAt: "Seen at {time}",
  published: "Published {day}",
  extent: { one: "{lines} line", other: "{lines} lines" },

  formerSite: "A site that has been removed",
  noSites: "No site has been added yet.",
  paused: "Paused",
  unreachable: "Not reachable",
  blocked: "Refusing the crawler",
  unhealthy: "Not answering as it should",
  neverChecked: "Imported, so never checked",
  notChecked: "Not checked yet",
  lastChecked: "Last checked {moment}",

  compare: "Compare",
  history: "History",
  read: "Read it",
  tells: "(tells this server which document)",
  allTell: "These buttons tell this server which document you are reading.",
  fetch: "Fetch it, and tell this server which document",
  whatChanged: "What changed",
  whatItSaid: "What it said then",
  original: "Download the original",
  openCurrent: "Open the current document",
  version: "Version {number}",
  versions: { one: "{count} version", other: "{count} versions" },
  firstSeen: "First seen",
  lastSeen: "Last seen",
  originalHash: "SHA-256 of the original",
  contentHash: "SHA-256 as stored",
  headers: "Response headers",
  from: "From",
  to: "To",
  sameText: "These two versions have the same text.",
  folded: { one: "Show {count} unchanged line", other: "Show {count} unchanged lines" },

  unread: "Unread",
  markRead: "Mark as read",
  markAllRead: "Mark all as read",
  searchIt: "Open as a search",
  rules:
    "Matched in this browser. All the words must be in the title or the changed lines, unless " +
    "OR joins them.",
  moreLines: { one: "Show {count} more line", other: "Show {count} more lines" },
  leftOut: { one: "and {count} other changed line", other: "and {count} other changed lines" },
  downloading: "Downloading changes",
  behind:
    "Your watches have not been checked against some changes. Downloading those now tells this " +
    "server that you have a watch, but not its words.",
  notRead:
    "Changes {first} to {last} have not been checked, as the log’s file {name} could not be " +
    "read. It will be tried again.",
  othersNotRead: {
    one: "{count} other file could not be read.",
    other: "{count} other files could not be read.",
  },
  needsHttps: "Watches need HTTPS or localhost. Open this page over HTTPS.",
  imported: { one: "Imported {count} watch.", other: "Imported {count} watches." },
  alreadyHere: { one: "{count} already here.", other: "{count} already here." },
};
