/**
 * @file Runs the search box that other sites frame. The framing page, if it is of another origin,
 * can read neither the field nor the address that it is left for.
 */

const form = document.forms[0];
const [field, button] = /** @type {[HTMLInputElement, HTMLButtonElement]} */ ([...form.elements]);

// A frame has no choice of language kept for it, so the page around it may name one.
if (
  (new URLSearchParams(location.hash.slice(1)).get("lang") ?? navigator.language).match(/^fr\b/i)
) {
  document.documentElement.lang = "fr";
  field.ariaLabel = button.textContent = "Rechercher";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  open(new URL(`./#${new URLSearchParams({ q: field.value })}`, location.href), "_top");
});
