"""Finds the phrases that a passage defines, and the words that define each.

It knows the forms of statutes, standards, glossaries and plain prose, in English and French, and
the commonest German and Spanish ones. It looks for a defining verb first and only then at what
stands before it, so most text costs one scan.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hushfind.analysis.terms import query_words, readable, term_hash
from hushfind.results.definitions import TAGS, Grade, definition_name
from hushfind.wire.search import MAX_SUBJECT_TERMS

MAX_DEFINITIONS = 128  # In one passage, so that its card stays small.
MAX_LEAD = 300  # Characters from a sentence's start to its verb.
MAX_PROSE_WORDS = 4  # Of a phrase that has neither quotes nor a sure verb.
MANY_HEADINGS = 3  # A passage of a glossary with so many marks its terms as headings.

LISTED, HEADED = (
    1,
    2,
)  # Flags for a character that is in a glossary, and that starts a heading there.
GLOSSARY = re.compile(
    "glossa|glosario|d[eé]finitions|definiciones|lexique|terminolog|begriffsbestimm|defined terms",
    re.IGNORECASE,
)
_VERB = re.compile(
    r" (?=me|s[hi'’ot]|dé|be|i[sn]|a[r ]|est|com|vis|ha|ref)"  # This only makes it quicker.
    r"(?:(?P<means>(?<=, )means|means(?! (?:of|for|by|that|or|and|is|are|used|shall)\b)"
    r"|(?<=[\"”’'] )mean|shall mean|(?:is|are) defined as|désigne|signifie|s['’]entend(?:ent)?"
    r"|est définie? comme|bezeichnet|bedeutet|significa)"
    r"|(?P<includes>includes|shall include|comprend|vise)"
    r"|(?P<refers>(?:has|have) the (?:same )?meanings?|a le (?:même )?sens)"
    r"|(?P<prose>refers to|stands for|(?:is|are) (?:an?|any|the)|(?:est|sont) (?:une?|des|l[ea]s?))"
    r")(?![^ ,:—\n])"
)
_NUMBERS = r"(?:(?:\(?[0-9][\w.]{0,8}\)?|\(?[a-z]{1,4}\)|\([A-Z]{1,4}\)|[-•*§]) ?){0,4}"
_QUOTED = r"(?<!\w)[\"“„«‘'*] ?([^\"“”„«»*\n]{1,80}?) ?[\"”“»’'*](?!\w)"
_NUMBERED, _QUOTE = re.compile(rf"{_NUMBERS}(?<![^ ])"), re.compile(_QUOTED)
_QUALIFIER = (
    r" (?:in respect of|in relation to|with respect to|for the purposes? of|when used|as used"
    r"|relativement|à l['’]égard|au sens)\b"
)
_QUALIFIED = re.compile(_QUALIFIER)
# What may stand between a quoted phrase and its verb, and between two that are defined together.
_ASIDE = re.compile(rf"(?: ?\([^()]*\))?(?:,|, .*,|{_QUALIFIER}.*| (?:of|in|for) .*)?")
_JOINER = re.compile(",? (?:(?:or|and|ou|et) )?")
_SCOPE = re.compile(
    r"(?:in|for|as|unless|except|subject to|despite|notwithstanding|under|when|where|if"
    r"|dans|pour|aux?|sauf|malgré|sous réserve|im sinne) ",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"(?:(?:the|le|l['’]) ?(?:terms?|terme|expression|word|mot) |an?y? reference to )?"
    r"(?P<article>(?:an?|the|une?|les?|la) |l['’])?",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r" ?(?:\(([^()]*)\)|\[[0-9, ]+\])")
# What may stand in `long form (…) is`: `LF` or `l-form`, but not `Ontario`.
_SHORT_FORM = re.compile(r"\S*[A-Z][a-z.&]?[A-Z0-9]\S*|.-\S*")
_NO_PHRASE = re.compile(
    r"[,;:=!?|]|\b(?:this|that|these|those|there|here|it|its|they|he|she|we|you|which|who|what|if"
    r"|where|whichever|such|each|is|are|be|shall|must|may|can|ce|cette|ces|cela|il|elle|qui|que)\b|\b(?:and|or|by)$"
    r"|^(?:This|That|These|Those|There|Here|Its?|They|He|She|We|You|Which|What|If|Such|Each|When"
    r"|Where|Whereas|No|Our|Your|Their|Any|Other|Ce|Cette|Ces|Cela|Ceci|Il|Elle)\b"
    r"|^(?:Notes?|Warning|Examples?|See also|Source|Tip|Remarque|Exemple)\b(?: [0-9].*)?$"
)
_ENTRY = re.compile(
    rf"\n{_NUMBERS}(?<![^ \n])(?:{_QUOTED}(?P<after>,| ?:| [—–-])? (?=[^\n]{{12}})"
    r"|(?P<phrase>(?:[0-9]+-?)?[^\W\d][^\n:—–|,;]{0,60}+)"
    r"(?:(?P<sign>[:—–|]) (?=(?P<beside>[^\n(][^\n]{19,}))"
    r"|(?<!\.)(?=\n(?P<below>[^\W\d][^\n]{19,}))))"
)
_UNDERSTOOD = re.compile(rf"entend par {_QUOTED}")
# Canada's laws in French: `banque Établissement qui…`, with no sign after the phrase.
_RUN_IN = re.compile(r"^([a-zà-ÿ][a-zà-ÿœ'’ -]{1,70}) (?=[A-ZÀ-Ý])", re.MULTILINE)
_CLAUSE = re.compile(r"[0-9]+(?:\.[0-9]+)+[ \n]")
_AUXILIARY = re.compile("(?:is|are|shall|must|may|or|and|est|sont|ou|et) ")
_INDEFINITE = re.compile("(?:An?|Any|Une?) ")
_STOP = re.compile(r".*(?:[a-zé)\]\"”]{2}[.!?](?= [A-ZÀ-Ý(“\"«])|[:;](?= [“\"«‘])) ")
_END = re.compile(
    r"\.(?:(?<=[a-zé)\]\"”]{2}\.)(?= [A-ZÀ-Ý(])|(?=\n|$))"
    r"|[.;](?= \([^()\n]*\)(?:\n|$))|;(?=\n(?!\(|\w+\)))|(?=\n[0-9]+\.[0-9.]+(?!\S)|\nNote [0-9])"
)


class Definition(NamedTuple):
    """A defined phrase, and the stretch of a passage's text and tail that defines it."""

    name: str  # Its term in the index.
    grade: Grade
    start: int
    end: int

    def in_card(self) -> tuple[int, int, int]:
        """Return what a card keeps of it."""
        return term_hash(self.name) % TAGS, self.start, self.end - self.start


class _Found(NamedTuple):
    start: int
    middle: int  # Where what the phrase means begins.
    phrase: str
    grade: Grade


def definitions(text: str, tail: str, glossaries: bytes) -> list[Definition]:
    """Return a passage's surest definitions of each phrase. `glossaries` flags its characters."""
    whole = f"{text} {tail}".rstrip()
    found = [*_by_verbs(whole), *_entries(text, glossaries)]
    named = [(each, name) for each in sorted(found) if (name := _name(each.phrase))]
    best = {name: each.grade for each, name in sorted(named, key=lambda pair: pair[0].grade)}
    kept: dict[tuple[str, int], Definition] = {}
    for (start, middle, _, grade), name in named:
        if grade == best[name] and start < len(text) and len(kept) < MAX_DEFINITIONS:
            # The next definition ends this one, unless it is prose within it.
            least = min(grade, Grade.REFERS)
            later = (e.start - 1 for e, _ in named if e.start > middle and e.grade >= least)
            following = next(later, len(whole))
            ended = _END.search(whole, middle, following)
            own = Grade.GENERAL if grade == Grade.MEANS and glossaries[start] else grade
            kept[name, start] = Definition(name, own, start, ended.end() if ended else following)
    return list(kept.values())


def _name(phrase: str) -> str:
    terms = list(map(term_hash, query_words(readable(phrase))))
    return definition_name(terms) if 0 < len(terms) <= MAX_SUBJECT_TERMS else ""


def _by_verbs(text: str) -> Iterator[_Found]:
    """Yield the phrases that stand before a word such as "means"."""
    has_means = " means " in text
    for verb in _VERB.finditer(text):
        end, kind = verb.start(), verb.lastgroup or ""
        reach = max(0, end - (MAX_LEAD // 4 if kind == "prose" else MAX_LEAD))
        line = text.rfind("\n", reach, end) + 1
        stop = _STOP.match(text, line or reach, end + 1)
        if not (stop or line or not reach):
            continue
        start = stop.end() if stop else line
        lead = text[start:end]
        number = _matched(_NUMBERED, lead)
        lead = lead[len(number) :]
        # These are a condition in a list, and the middle of a definition.
        if (kind == "prose" and number and lead[:1].islower()) or " means " in lead:
            continue
        phrases = _quoted_phrases(lead, kind) or _bare_phrases(lead, kind, has_means)
        yield from (_Found(start, verb.end(), *each) for each in phrases)
    for match in _UNDERSTOOD.finditer(text):
        line = text.rfind("\n", 0, match.start()) + 1
        stop = _STOP.match(text, line, match.start())
        yield _Found(stop.end() if stop else line, match.end(), match[1], Grade.MEANS)


def _quoted_phrases(lead: str, kind: str) -> list[tuple[str, Grade]]:
    """Return the phrases in quotes that a verb defines: `"tax" or "levy", in this Part, means`."""
    phrases: list[str] = []
    end = 0
    for quote in _QUOTE.finditer(lead):
        if phrases and not _JOINER.fullmatch(lead, end, quote.start()):
            if _ASIDE.fullmatch(lead, end):
                break
            phrases = []
        phrases.append(quote[1])
        end = quote.end()
    if not phrases or not _ASIDE.fullmatch(lead, end) or (kind == "prose" and end < len(lead)):
        return []
    return [(phrase, Grade[kind.upper()]) for phrase in phrases]


def _bare_phrases(lead: str, kind: str, has_means: bool) -> list[tuple[str, Grade]]:
    """Return the phrase in `In this Act, tax year, for a trust,` and any other names for it."""
    pieces = lead.removesuffix(",").split(", ")
    place = len(pieces) - 1
    if lead.endswith(","):
        unscoped = (at for at, p in enumerate(pieces) if p[:1].isalpha() and not _SCOPE.match(p))
        place = next(unscoped, place)
    is_scoped = place > 0 and bool(_SCOPE.match(lead))
    if place and kind != "means" and (not is_scoped or kind == "prose"):
        return []
    if place and not is_scoped and lead[0].islower():  # As in `sailor, soldier or airman means`.
        pieces[place] = " ".join(pieces[: place + 1])
    opening = _matched(_INTRODUCTION, pieces[place])
    named = _QUALIFIED.split(pieces[place][len(opening) :])[0]
    phrase, grade = _BRACKETS.sub("", named), Grade[kind.upper()]
    if _NO_PHRASE.search(phrase):
        return []
    # `The report includes a table` defines nothing.
    if kind == "includes" and not (is_scoped or (not opening and (has_means or lead.islower()))):
        return []
    if kind == "prose":
        if len(phrase) < 2 or phrase.count(" ") >= MAX_PROSE_WORDS or lead.endswith(","):
            return []
        if opening.lower().startswith(("the", "l")):
            grade = Grade.DOUBTFUL
    short = [each for each in _BRACKETS.findall(named) if _SHORT_FORM.fullmatch(each)]
    either = re.split(" o[ru] ", phrase) if grade > Grade.PROSE else [phrase]
    first, last = (set(each.split(" ")) for each in (either[0], either[-1]))
    # `trustee or licensed trustee` are synonyms, and `oil or gas well` are not.
    alone = grade if first & last or len(first) == len(last) else Grade.DOUBTFUL
    return [(each, grade) for each in (phrase, *short)] + [
        (e, alone) for e in either if e != phrase
    ]


def _entries(text: str, glossaries: bytes) -> Iterator[_Found]:
    """Yield the phrases that start a line, and are set off from what follows with no verb."""
    marks_terms = glossaries.count(HEADED) >= MANY_HEADINGS
    for entry in _ENTRY.finditer(f"\n{text}"):
        start, middle, below = entry.start(), entry.end() - 1, entry["below"]
        in_glossary = glossaries[start]
        if not entry["phrase"]:
            if (
                not _AUXILIARY.match(text, middle)
                and not _VERB.match(text, middle - 1)
                and (
                    in_glossary
                    or entry["after"] in (":", " :")
                    or (entry["after"] and "entend par" in text)
                )
            ):
                yield _Found(start, middle, entry[1], Grade.ENTRY)
            continue
        # A heading is no sentence. Only a standard's numbered entries do without one.
        is_sentence = (below or entry["beside"]).endswith((".", ";", ":"))
        if not in_glossary:
            is_set_off = entry["sign"] in ("—", "–") or _INDEFINITE.match(below or "")
            is_entry = entry["sign"] == ":" or (is_set_off and is_sentence)
        elif below:
            above = text.rfind("\n", 0, max(0, start - 1)) + 1
            is_numbered = _CLAUSE.match(text, start) or _CLAUSE.fullmatch(text, above, start)
            is_term = glossaries[start] == HEADED and glossaries[middle + 1] != HEADED
            is_likely = is_sentence and below[0].isupper() and not marks_terms
            is_entry = is_numbered or is_term or is_likely
        else:
            is_entry = is_sentence or entry["sign"] in ":|"
        if not is_entry:
            continue
        phrase = _BRACKETS.sub("", entry["phrase"]).strip()
        if _NO_PHRASE.search(phrase) or _VERB.search(phrase) or GLOSSARY.match(phrase):
            continue
        if in_glossary:
            short = filter(_SHORT_FORM.fullmatch, _BRACKETS.findall(entry["phrase"]))
            yield from (_Found(start, middle, each, Grade.ENTRY) for each in (phrase, *short))
        elif phrase.count(" ") < MAX_PROSE_WORDS:
            yield _Found(start, middle, phrase, Grade.DOUBTFUL if below else Grade.PROSE)
    if "définitions qui suivent" in text or (
        LISTED in glossaries and " des " in text and " the " not in text
    ):
        for match in _RUN_IN.finditer(text):
            if not _NO_PHRASE.search(match[1]) and not _VERB.search(match[1]):
                yield _Found(match.start(), match.end(), match[1], Grade.ENTRY)


def _matched(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return match[0] if match else ""
