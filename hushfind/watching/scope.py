"""Where a watch looks: the documents that its filters let through, and which of their hunks."""

from hushfind.query.parser import operators, parse
from hushfind.search.filters import value_hashes
from hushfind.watching.addresses import Address
from hushfind.watching.sections import is_in_section
from hushfind.wire.changes import Change, Hunk, LoggedChange
from hushfind.wire.search import Facet


class Scope:
    """A query's filters. Those of one kind are alternatives."""

    def __init__(self, query: str) -> None:
        self.request, typed = parse(query).request, operators(query)

        def values(name: str, exclude: bool) -> list[str]:
            return [each.value for each in typed if (each.name, each.exclude) == (name, exclude)]

        self.sites = list(map(Address, values("site", False)))
        self.excluded_sites = list(map(Address, values("site", True)))
        self.sections, self.excluded_sections = values("section", False), values("section", True)
        self._with_minor = "minor" in map(str.lower, values("with", False))

    def hunks(self, change: LoggedChange, label: str) -> list[int] | None:
        """Return the indexes of the hunks to look in, or None if the change is out of scope."""
        if change.backdated:
            return None
        if (change.minor and not self._with_minor) or not self._passes(change, label):
            return None
        hunks = {at: h for at, h in enumerate(change.hunks) if self._with_minor or not h.minor}
        if not (self.sections or self.excluded_sections):
            return list(hunks)
        # What happens to a whole page happens to each of its sections.
        is_whole = change.kind != "changed" or not change.hunks
        if is_whole and not any(hunk.section for hunk in change.hunks):
            is_named = any(site.is_page(change.url) for site in self.sites)
            return list(hunks) if is_named or not self.sections else None
        return [at for at, hunk in hunks.items() if self._is_in_sections(hunk)] or None

    def _is_in_sections(self, hunk: Hunk) -> bool:
        if any(is_in_section(hunk, name, surely=True) for name in self.excluded_sections):
            return False
        return not self.sections or any(is_in_section(hunk, name) for name in self.sections)

    def _passes(self, change: Change, label: str) -> bool:
        request, day = self.request, change.published
        if request.after and not (day and day >= request.after):
            return False
        if request.before and not (day and day < request.before):
            return False
        if self.sites and not any(site.holds(change.url, label) for site in self.sites):
            return False
        if any(site.holds(change.url, label) for site in self.excluded_sites):
            return False
        own: dict[Facet, str | None]
        own = {"type": change.type, "lang": change.language, "category": change.category}
        filters = [each for each in request.filters if each.facet in own]
        held = [f for f in filters if int(f.value, 16) in value_hashes(f.facet, own[f.facet] or "")]
        asked = {each.facet for each in filters if not each.exclude}
        return not any(each.exclude for each in held) and asked <= {each.facet for each in held}
