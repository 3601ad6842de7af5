"""Which language a text is in, told by its commonest words. It survives OCR with the wrong pack."""

import re
from collections import Counter

from hushfind.analysis.terms import fold

SAMPLE_LENGTH = 4000
MIN_DIFFERENT_WORDS = 4
MIN_SHARE = 0.08

_WORD = re.compile(r"[^\W\d_]+")
_COMMON_WORDS = {
    "cs": "se na je že pro nebo jsou podle který které byl být jako při také jeho",
    "da": "og af til er det som på med ikke der har skal efter eller være fra",
    "de": "der die das und den von zu mit ist des sich nicht ein eine für auf dem im wird",
    "en": "the of and to in is that for with by be are this or as not from which shall",
    "es": "el la los las de del que en y por con para una es se al su como",
    "fi": "ja on ei että tai joka sekä ovat mukaan myös kun jos sen oli tämä kuin",
    "fr": "le la les de des du et un une est que qui dans pour au sur ce il pas par en",
    "hu": "az és hogy nem egy vagy meg kell szerint volt csak mint által már ezt való",
    "id": "yang dan di dengan untuk dari dalam ini pada tidak atau adalah oleh itu",
    "it": "il di che la per del della non con una sono gli le dei nel alla delle un",
    "nl": "de het een van en dat op te zijn voor met niet aan wordt door bij of in is",
    "no": "og av til er det som på med ikke har skal etter eller være fra ved",
    "pl": "się nie na że jest do oraz przez lub dla od które jak przy tym jego",
    "pt": "de que do da em para com não uma os dos das ao pelo pela no na um",
    "ro": "și de în la cu care din pentru este sau pe nu ale prin să fost",
    "ru": "и в не на что по как это для или от при его из был также",
    "sv": "och att det som är på för med av inte till har ska eller från ett",
    "tr": "ve bir bu ile için olarak veya olan göre daha gibi kadar ise ancak",
    "uk": "і в не на що та як це для або від при його із був також",
}
_FOLDED = {language: frozenset(fold(words).split()) for language, words in _COMMON_WORDS.items()}


def guess_language(text: str) -> str | None:
    """Return a tag such as `fr`, or None if the text does not show."""
    counts = Counter(_WORD.findall(fold(text[:SAMPLE_LENGTH])))
    seen = {language: common & counts.keys() for language, common in _FOLDED.items()}
    scores = {
        language: sum(counts[word] for word in words)
        for language, words in seen.items()
        if len(words) >= MIN_DIFFERENT_WORDS
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= MIN_SHARE * counts.total() else None
