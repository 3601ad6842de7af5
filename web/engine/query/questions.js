/**
 * @file Tells a question, or a request for a definition, by its first words in English or French.
 */

const ARTICLE = "(?:(?:an?|the|une?|les?|la) )?";
const DEFINE = new RegExp(`^(?:define|definir|definition (?:of|de|du)) ${ARTICLE}`);
const WHAT_IS = new RegExp(
  `^(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) ${ARTICLE}`,
);
const QUESTION = new RegExp(
  "^(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often))?" +
    "|quand|comment|pourquoi|combien(?: de)?|quel(?:le)?s?|qui|ou) " +
    "((?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?",
);

/**
 * Returns how many words only lead up to the matter, and which answers are wanted.
 * @param {string[]} words Folded, with a space between terms, and without the query's last.
 * @param {boolean} hasMark The query ends in a question mark.
 */
export function lead(words, hasMark) {
  const text = words.map((word) => `${word} `).join("");
  const [define, whatIs, asking] = [DEFINE, WHAT_IS, QUESTION].map((each) => each.exec(text));
  // `WHO guidelines` and `comment letters` are no questions.
  const question = hasMark || asking?.[1] ? asking : null;
  let length = (define ?? whatIs ?? question)?.[0].length ?? 0;
  return {
    count: words.filter((word) => (length -= word.length + 1) >= 0).length,
    definition: Boolean(define ?? whatIs),
    sentence: Boolean(whatIs ?? question) || (hasMark && words.length > 0),
  };
}
