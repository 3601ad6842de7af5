"""Reads a text for what it is about: its words less the small ones, and its details.

Keywords, signatures, near copies and flaws all start from this. Each chunk of the text becomes one
code, which is a hash of the word or number, shifted left over its flags. Mere punctuation is 0.
"""

import re
from typing import NamedTuple

import numpy as np
import regex

from hushfind.analysis.raw_tokens import PUNCTUATION
from hushfind.analysis.terms import fold, is_unspaced, term_hash
from hushfind.hub.analysis.token_cache import Chunks, TokenCache
from hushfind.index.postings import Ints

WORD, NUMBER, OPENS, CLOSES = 1, 2, 4, 8  # The last two: no phrase runs into it, or on from it.
PIVOT = 16  # The meaning turns on it, as on "not", "may" or "€".
FLAG_BITS = 5
MAX_CODES = 500_000
PART_CHARACTERS = 200_000  # A text is split a part at a time. Only the first gives pairs.

_STOP_WORDS = """
about above across along amongst behind beside beyond despite except like near past pursuant
referred regarding throughout according after again against all also although among and another any
are around because been before being below between both but can cannot could did does doing done
down during each either else even ever every few following for from further had has have having her
here hers him his how however including instead into its itself just least less made make makes
many may might more most much must neither nor not now off often once one only onto other others
otherwise our ours out over own per rather same see shall she should since some still such than
that the their them themselves then there thereafter thereby therefore therein thereof thereto
these they this those though through thus too toward towards under unless until upon use used uses
using very via was well were what whatever when whenever where whereas whether which while who whom
whose why will with within without would yes yet you your afin ainsi alors apres aucun aucune
aupres aussi autre autres aux avait avant avec avoir car ceci cela celle celles celui ces cet cette
ceux chaque chez comme contre dans depuis des doit doivent donc dont elle elles encore entre est
etaient etait ete etre fait ils jusqu laquelle lequel les lesquelles lesquels leur leurs lors
lorsque lui mais meme mes moins non nos notre nous ont par parce parmi pas pendant peut peuvent
plus pour quand que quel quelle quelles quels qui quoi sans selon sera seront ses soit son sont
sous suivant sur tel telle telles tels tous tout toute toutes tres une vers vos votre vous aber als
auch auf aus bei das dass dem den der die durch ein eine einem einen einer fur ist mit nach nicht
noch oder sich sie sind uber und vom von vor werden wie wird zum zur che como con dei del della
delle esta este gli las los nel nella para pero por sono sus una uno
"""
_NUMBER_WORDS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
thousand million billion half quarter first second third fourth fifth sixth seventh eighth ninth
tenth deux trois quatre cinq sept huit neuf dix onze douze treize quatorze quinze seize vingt
vingts trente quarante cinquante soixante cent cents mille milliard demi moitie tiers quart premier
deuxieme troisieme
"""
_PIVOT_WORDS = """
not no never nor neither none cannot without except unless only must shall may should before after
more less least most above below ne pas jamais aucun aucune ni sans sauf doit doivent peut peuvent
avant apres plus moins nicht kein keine nie ohne non nunca sin senza mai nao
"""
_SMALL, _SPELLED, _PIVOTS = (
    frozenset(words.split()) for words in (_STOP_WORDS, _NUMBER_WORDS, _PIVOT_WORDS)
)
_PIVOT_MARK = regex.compile(r"n['’]t$|[\p{Sc}%‰°<>≤≥≠±]")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu)['’]", re.IGNORECASE)
_PART = re.compile(rf".{{1,{PART_CHARACTERS}}}\S{{0,100}}", re.DOTALL)
_LETTERS = regex.compile(r"\p{L}+")
_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}]{2,30}(?:-[\p{L}\p{M}]{2,30})?")
_UNSPACED_PAIR = regex.compile(r"[\p{Han}\p{Katakana}\p{Thai}]{2}")
_LINE_END = " ; "
_NO_CHUNK = np.zeros((1, 2), np.int64)


class Reading(NamedTuple):
    """A text, chunk by chunk. Only its start has `chunks`."""

    chunks: Chunks
    codes: Ints

    @property
    def start(self) -> Ints:
        """The codes of `chunks`."""
        return self.codes[: len(self.chunks.bounds)]

    def words(self) -> Ints:
        """Return the hashes of its words, in order."""
        words: Ints = self.codes.compress(self.codes & WORD != 0) >> FLAG_BITS
        return words

    def details(self, is_title: bool = False) -> Ints:
        """Return the hashes of its numbers, of what may be their units, and of pivots, in order."""
        codes = self.codes if is_title else self.codes[self.codes != 0]  # "7 | Site" has no unit.
        wanted = codes & (NUMBER | PIVOT) != 0
        wanted[1:] |= codes[:-1] & (NUMBER | CLOSES) == NUMBER
        details: Ints = codes[wanted & (codes != 0)] >> FLAG_BITS
        return details

    def after(self, title: "Reading") -> "Reading":
        """Return a title and this as one text."""
        text = f"{title.chunks.text} {self.chunks.text}"
        shift = len(title.chunks.text) + 1
        bounds = np.concatenate([title.chunks.bounds, _NO_CHUNK, self.chunks.bounds + shift])
        return Reading(Chunks(text, bounds), np.concatenate([title.start, [0], self.codes]))


_codes = TokenCache()


def read(text: str) -> Reading:
    """Return a text's codes, and the chunks of its start."""
    cut = (part[0] for part in _PART.finditer(text)) if len(text) > PART_CHARACTERS else [text]
    parts = map(_read_part, cut)
    first = next(parts)
    codes = [first.codes, *(part.codes for part in parts)]
    if not text.isascii() and 20 * len(first.codes) < min(len(text), PART_CHARACTERS):
        pairs = _UNSPACED_PAIR.findall(text[:PART_CHARACTERS], overlapped=True)
        codes.append(np.fromiter((term_hash(p) << FLAG_BITS | WORD for p in pairs), np.int64))
    return Reading(first.chunks, np.concatenate(codes))


def _read_part(text: str) -> Reading:
    if len(_codes) > MAX_CODES:
        _codes.clear()
    return Reading(*_codes.look_up(text.replace("\n", _LINE_END), _code))


def word_of(chunk: str) -> str:
    """Return a chunk without its punctuation, or the `l'` of `l'émetteur`."""
    return _ELISION.sub("", chunk.strip(PUNCTUATION))


def _has_number(folded: str) -> bool:
    return any(map(str.isnumeric, folded)) or not _SPELLED.isdisjoint(_LETTERS.findall(folded))


def _is_word(word: str, is_plain: bool) -> bool:
    if is_plain:  # The same where it applies, and much faster.
        return len(word) <= 30
    return not is_unspaced(word) and bool(_PLAIN_WORD.fullmatch(word))


def _code(chunk: str) -> int:
    word = word_of(chunk)
    folded, is_plain = fold(word), word.isascii() and word.isalpha()
    if folded in _SPELLED or (not is_plain and _has_number(folded)):
        # Signs, units and subsections count. In unspaced text a chunk is a whole sentence.
        whole = fold(chunk).lstrip('(["“‘').rstrip(PUNCTUATION)
        if _UNSPACED_PAIR.search(whole):
            whole = " ".join("".join(each if each.isnumeric() else " " for each in whole).split())
        return term_hash(whole) << FLAG_BITS | NUMBER | CLOSES * (chunk[-1] in ".,;:!?")
    flags = PIVOT * bool(folded in _PIVOTS or (not is_plain and _PIVOT_MARK.search(folded)))
    if len(word) < 3 or folded in _SMALL or not _is_word(word, is_plain):
        is_said = flags or any(map(str.isalpha, folded))
        return term_hash(folded.replace("’", "'")) << FLAG_BITS | flags if is_said else 0
    flags |= WORD | OPENS * (not chunk.startswith(word)) | CLOSES * (not chunk.endswith(word))
    return term_hash(folded.removesuffix("s")) << FLAG_BITS | flags
