/** @file Tells by its wording whether text gives a period, an amount or another kind of answer. */

import { fold, readable } from "../analysis/terms.js";

/** @import { Expected } from "../wire/search.js" */

// These read folded text.
const NUMBER =
  "(?:[0-9][0-9,.]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve" +
  "|dozen|half|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six" +
  "|seven|eigh|nine)ty|hundred|thousand|million|deux|trois|quatre|cinq|sept|huit|neuf" +
  "|dix|onze|douze|quinze|vingts?|trente|quarante|cinquante|soixante|cents?|mille)";
const UNIT =
  "(?:(?:milli)?seconde?|minute|hour|day|night|week|month|quarter|year|decade|heure" +
  "|jour|nuit|semaine|mois|trimestre|an|annee)s?";
const MEASURE =
  `${NUMBER} ?(?:(?:kilo|centi|milli)?met(?:re|er)s?|[kcm]?m|feet|foot|inch(?:es)?` +
  "|miles?)";
const PERIOD =
  `${NUMBER}\\)?[ -](?:[a-z]+ )?(?!an )${UNIT}|(?:an?|une?) ${UNIT}|${NUMBER} an` +
  "|indefinitely|permanently|for life|until|as long as|jusqu|tant que|indefiniment";
const FREQUENCY =
  `(?:every|each|per|chaque|par|tous les|toutes les) (?:[a-z0-9]+ )?${UNIT}|once` +
  "|twice|fois|(?:hour|dai|week|month|quarter|year|annual)ly|(?:annuel|mensuel" +
  "|trimestriel)lement";
const DATE =
  "january|february|march|april|may [0-9]+|(?:in|of|[0-9]+) may|june|july|august" +
  "|september|october|november|december|janvier|fevrier|mars|avril|mai|juin|juillet" +
  "|aout|septembre|octobre|novembre|decembre|(?:mon|tues|wednes|thurs|fri|satur" +
  "|sun)days?|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|(?:1[5-9]|20)[0-9]{2}" +
  "|[0-9]{1,2}(?::[0-9]{2}| ?[ap]\\.?m| ?h)|noon|midnight|midi|minuit|dawn|dusk|night" +
  "|spring|summer|autumn|winter|printemps|automne|hiver";
const CONDITION =
  "if|when|whenever|unless|after|before|during|upon|as soon as|on the day|immediately" +
  "|without delay|si|lorsqu|lorsque|quand|apres|avant|pendant|des que|sans delai";
const PARTY =
  "(?:person|individual|minister|governor|court|judge|justice|tribunal|board|council" +
  "|commission|committee|agency|agent|applicant|superintendent|president|corporation" +
  "|bank|employee|trustee|licensee|tenant|landlord|parent|citizen|resident|warden" +
  "|staff|official|officer|director|owner|holder|member|employer|manager|operator" +
  "|inspector|creditor|debtor|auditor|master|registrar|commissioner|administrator" +
  "|user|visitor|customer|author|personne|ministre|gouverneur|juge|conseil|societe" +
  "|titulaire|directeur|proprietaire|employeur|demandeur|membre)s?|part(?:y|ies?)" +
  "|compan(?:y|ies)|authorit(?:y|ies)|anyone|everyone|whoever|people|quiconque" +
  "|[a-z]{3,}(?:er|or|ant|ist|eur)s?(?= (?:may|must|shall|can|peu|doi))";
const SIGNS = {
  period: `${PERIOD}|${MEASURE}`,
  frequency: FREQUENCY,
  amount: `[$€£¥] ?[0-9]+|${NUMBER} ?(?:[$€£%]|per ?cent|pour cent|dollars?|euros?|pounds?` +
  "|cents?|cad|usd|eur|[km]?g|(?:kilo)?gram(?:me)?s?|tonnes?|lit(?:re|er)s?|[kmg]b)" +
  `|(?:cad|usd|eur|gbp|chf) ?[0-9]+|${MEASURE}|free of charge|no fee|gratuite?`,
  number: NUMBER,
  time: `${PERIOD}|${FREQUENCY}|${DATE}|${CONDITION}`,
  party: PARTY,
  place: "(?:in|at|on|near|under|inside|from|to|dans|au|aux|en|sur|chez) [a-z0-9]+|where",
  reason: "because|since|so that|in order|due to|owing to|as a result|reasons?|purposes?" +
  "|caused?s?|therefore|to (?:avoid|ensure|prevent|protect|allow|make|keep)|parce|car" +
  "|puisque|afin|raison|pour",
};
// A provision's own number, and those that it cites, count nothing.
const LABELS = new RegExp(
  "^[0-9.]+ (?=\\(|the |an? |every |no |l)|\\([0-9a-z.]{1,5}\\)|(?:section|paragraph" +
  "|paragraphe|article|part|partie|schedule|annexe|chapter|rule|item|form" +
  "|§)s? ?[0-9](?:[0-9.]|\\([0-9a-z.]+\\)|(?:,| and| or| to| et| ou) [0-9])*|(?:act" +
  "|regulations|loi de),? [0-9]{4}",
  "g",
);
const NAME = /(?:by|par) (?:the )?[A-ZÀ-Ý]|^(?!The )[A-ZÀ-Ý][a-zà-ÿ]+ [A-ZÀ-Ý][a-zà-ÿ]/;

/**
 * Says whether text holds the kind of thing expected, other than the `asked` words.
 * @param {Expected | undefined} expected
 * @param {string} text
 * @param {string[]} asked
 */
export function gives(expected, text, asked) {
  if (!expected || (expected === "party" && NAME.test(text.trim()))) return true;
  const folded = fold(readable(text.trim())).replace(LABELS, "");
  const known = asked.map(fold);
  const signs = folded.match(new RegExp(`(?<![a-z0-9])(?:${SIGNS[expected]})(?![a-z0-9])`, "g"));
  return Boolean(signs?.some((sign) => !known.includes(sign)));
}
