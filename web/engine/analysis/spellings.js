/**
 * @file Other spellings of one word: `U.S.C.` and `USC`, `250 000` and `250000`, `Gebühr` and
 * `Gebuehr`. A document gives these terms beside those that it has as written.
 */

const SPLIT =
  /(?:(?:(?<!\d[.,'’])[1-9]\d{0,2}(?:,\d\d(?=,)){0,2}([.,'’])\d{3}(?:\1\d{3}){0,4}(?!\1\d{3})|(?<!\d[.,])[1-9]\d{0,2}(?:[ \n]\d{3}){1,4})(?:[.,]\d\d?)?|(?<!(?<!\p{L})\p{L}\.)(?:\p{Ll}{1,2}(?:\.\p{Ll}){1,7}|\p{Ll}(?:\.[ \n]\p{Ll}){1,4}))(?![\p{L}\p{N}\p{M}])/uy;
// What may follow a whole one: decimals, or a space, which may be that between two cells of a table.
const REST = /^(?:$|[.,]\d\d?$|\.?\s[^0])/;
const OPTIONAL_MARKS =
  /(?<=[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}е])\p{Mn}+|ـ\p{Mn}*|(?<=[аиоуыэюяіє]\u0308?)[\u0300\u0301]/gu;

/**
 * Returns the numbers and abbreviations that start here, each unbroken, with its width and end.
 *
 * Two letters are often a word, as `us` is, so they come with their dot as well, and that last.
 * @param {string} folded
 * @param {number} start
 * @returns {[number, number, string][]} Width, end and text.
 */
export function joined(folded, start) {
  SPLIT.lastIndex = start;
  const whole = SPLIT.exec(folded)?.[0] ?? "";
  return [...whole.matchAll(/[\p{L}\p{N}]+/gu)].flatMap((piece, index) => {
    const end = piece.index + piece[0].length;
    if (!index || !REST.test(whole.slice(end))) return [];
    const text = whole.slice(0, end).replace(/[.,'’ \n](?!\d\d?$)/g, "");
    const texts = [...text][2] ? [text] : [text, [...text].join(".")];
    return texts.map((each) => [index + 1, start + end, each]);
  });
}

/**
 * Returns a lower-case word as those write it who leave marks out, or spell umlauts out.
 * @param {string} word
 */
export function respelled(word) {
  return word
    .normalize("NFD")
    .replace(OPTIONAL_MARKS, "")
    .replace(/(?<=[aou])\u0308|(?<=ø)/g, "e")
    .replaceAll("a\u030a", "aa")
    .replace(/[ٱىیکة]/g, (letter) => "اييكه"["ٱىیکة".indexOf(letter)]);
}
