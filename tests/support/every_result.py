"""Every result of a query, got as a person would: by Next, and by More while a page is short."""

LIMIT = 20

IN_BROWSER = """async ([queries, limit]) => {
  const { Searcher } = await import(`${location.origin}/search.js`);
  const searcher = new Searcher(location.origin), found = [];
  for (const query of queries) {
    const urls = [];
    for (let offset = 0, more = 0; ; ) {
      const { result } = await searcher.search(query, { offset, limit, more });
      const own = result.hits.flatMap((hit) => [hit, ...hit.copies]).map(({ url }) => url);
      if (result.pending || result.partial || own.includes(null)) {
        more += 1;
        continue;
      }
      urls.push(...own);
      if (result.hits.length < limit) break;
      [offset, more] = [offset + limit, 0];
    }
    found.push(urls.sort());
  }
  return found;
}"""


def every_hit(client, query, mode):
    hits, more = [], 0
    while True:
        result = client.search(query, mode, LIMIT, offset=len(hits), more=more)
        lacks_copies = any(not copy.url for hit in result.hits for copy in hit.copies)
        if mode == "blind" and (result.pending or result.partial or lacks_copies):
            more += 1
            continue
        hits, more = hits + result.hits, 0
        if len(result.hits) < LIMIT:
            return hits


def urls_of(hits):
    """Return the addresses of hits and of their near copies, in order of address."""
    return sorted(each.url for hit in hits for each in (hit, *hit.copies))
