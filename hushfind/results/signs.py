"""Tells by its wording whether text gives a period, an amount or another kind of answer."""

import re

from hushfind.analysis.terms import fold, readable
from hushfind.wire.search import Expected

# These read folded text.
_NUMBER = (
    r"(?:[0-9][0-9,.]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|half"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|deux|trois|quatre|cinq|sept|huit|neuf|dix|onze|douze|quinze"
    r"|vingts?|trente|quarante|cinquante|soixante|cents?|mille)"
)
_UNIT = (
    r"(?:(?:milli)?seconde?|minute|hour|day|night|week|month|quarter|year|decade"
    r"|heure|jour|nuit|semaine|mois|trimestre|an|annee)s?"
)
_MEASURE = (
    rf"{_NUMBER} ?(?:(?:kilo|centi|milli)?met(?:re|er)s?|[kcm]?m|feet|foot|inch(?:es)?|miles?)"
)
_PERIOD = (
    rf"{_NUMBER}\)?[ -](?:[a-z]+ )?(?!an ){_UNIT}|(?:an?|une?) {_UNIT}|{_NUMBER} an"
    r"|indefinitely|permanently|for life|until|as long as|jusqu|tant que|indefiniment"
)
_FREQUENCY = (
    rf"(?:every|each|per|chaque|par|tous les|toutes les) (?:[a-z0-9]+ )?{_UNIT}|once|twice|fois"
    r"|(?:hour|dai|week|month|quarter|year|annual)ly|(?:annuel|mensuel|trimestriel)lement"
)
_DATE = (
    r"january|february|march|april|may [0-9]+|(?:in|of|[0-9]+) may|june|july|august|september"
    r"|october|november|december|janvier|fevrier|mars|avril|mai|juin|juillet|aout|septembre"
    r"|octobre|novembre|decembre|(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|(?:1[5-9]|20)[0-9]{2}"
    r"|[0-9]{1,2}(?::[0-9]{2}| ?[ap]\.?m| ?h)|noon|midnight|midi|minuit|dawn|dusk|night"
    r"|spring|summer|autumn|winter|printemps|automne|hiver"
)
_CONDITION = (
    r"if|when|whenever|unless|after|before|during|upon|as soon as|on the day|immediately"
    r"|without delay|si|lorsqu|lorsque|quand|apres|avant|pendant|des que|sans delai"
)
_PARTY = (
    r"(?:person|individual|minister|governor|court|judge|justice|tribunal|board|council|commission"
    r"|committee|agency|agent|applicant|superintendent|president|corporation|bank|employee|trustee"
    r"|licensee|tenant|landlord|parent|citizen|resident|warden|staff|official|officer|director"
    r"|owner|holder|member|employer|manager|operator|inspector|creditor|debtor|auditor|master"
    r"|registrar|commissioner|administrator|user|visitor|customer|author|personne|ministre"
    r"|gouverneur|juge|conseil|societe|titulaire|directeur|proprietaire|employeur|demandeur"
    r"|membre)s?|part(?:y|ies?)|compan(?:y|ies)|authorit(?:y|ies)|anyone|everyone|whoever|people"
    r"|quiconque|[a-z]{3,}(?:er|or|ant|ist|eur)s?(?= (?:may|must|shall|can|peu|doi))"
)
_KINDS: tuple[tuple[Expected, str], ...] = (
    ("period", f"{_PERIOD}|{_MEASURE}"),
    ("frequency", _FREQUENCY),
    (
        "amount",
        rf"[$€£¥] ?[0-9]+|{_NUMBER} ?(?:[$€£%]|per ?cent|pour cent|dollars?|euros?|pounds?"
        r"|cents?|cad|usd|eur|[km]?g|(?:kilo)?gram(?:me)?s?|tonnes?|lit(?:re|er)s?|[kmg]b)"
        rf"|(?:cad|usd|eur|gbp|chf) ?[0-9]+|{_MEASURE}|free of charge|no fee|gratuite?",
    ),
    ("number", _NUMBER),
    ("time", f"{_PERIOD}|{_FREQUENCY}|{_DATE}|{_CONDITION}"),
    ("party", _PARTY),
    (
        "place",
        r"(?:in|at|on|near|under|inside|from|to|dans|au|aux|en|sur|chez) [a-z0-9]+|where",
    ),
    (
        "reason",
        r"because|since|so that|in order|due to|owing to|as a result|reasons?|purposes?"
        r"|caused?s?|therefore|to (?:avoid|ensure|prevent|protect|allow|make|keep)"
        r"|parce|car|puisque|afin|raison|pour",
    ),
)
_SIGNS = {kind: re.compile(rf"(?<![a-z0-9])(?:{sign})(?![a-z0-9])") for kind, sign in _KINDS}
# A provision's own number, and those that it cites, count nothing.
_LABELS = re.compile(
    r"^[0-9.]+ (?=\(|the |an? |every |no |l)|\([0-9a-z.]{1,5}\)"
    r"|(?:section|paragraph|paragraphe|article|part|partie|schedule|annexe|chapter|rule|item|form|§)"
    r"s? ?[0-9](?:[0-9.]|\([0-9a-z.]+\)|(?:,| and| or| to| et| ou) [0-9])*"
    r"|(?:act|regulations|loi de),? [0-9]{4}"
)
_NAME = re.compile(r"(?:by|par) (?:the )?[A-ZÀ-Ý]|^(?!The )[A-ZÀ-Ý][a-zà-ÿ]+ [A-ZÀ-Ý][a-zà-ÿ]")


def gives(expected: Expected | None, text: str, asked: list[str]) -> bool:
    """Say whether text holds the kind of thing expected, other than the `asked` words."""
    if not expected:
        return True
    folded, known = _LABELS.sub("", fold(readable(text.strip()))), set(map(fold, asked))
    signs = (sign[0] for sign in _SIGNS[expected].finditer(folded))
    is_named = expected == "party" and bool(_NAME.search(text.strip()))
    return is_named or any(sign not in known for sign in signs)
