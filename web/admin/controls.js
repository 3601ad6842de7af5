/** @file Buttons, forms and questions that ask the hub for something, and say how it went. */

import { byId, element, show } from "../page/common/dom.js";
import { attempt } from "./hub.js";

const NEWS_SECONDS = 8;
let newsTimer = 0;

/**
 * Says what was done, for a moment, at the foot of the window.
 * @param {string} message
 */
export function announce(message) {
  show("news", message);
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => show("news"), NEWS_SECONDS * 1000);
}

/**
 * Returns a button for one row of a list.
 * @param {string} label
 * @param {string} subject What the row is, for those who meet the button without it.
 * @param {() => Promise<void>} press
 */
export function action(label, subject, press) {
  const made = element("button", { "aria-label": `${label} ${subject}` }, label);
  made.onclick = () => attempt(press, announce);
  return made;
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/**
 * Runs a form's work once at a time, and shows a refusal in the form.
 * @param {HTMLElement} form
 * @param {() => Promise<void>} work
 * @param {(message: string) => string} [reword]
 */
export function onSubmit(form, work, reword = (message) => message) {
  const problem = /** @type {HTMLElement} */ (form.querySelector(".problem"));
  problem.textContent = "";
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    problem.textContent = "";
    await attempt(work, (message) => {
      // The operator may have closed the form while it waited.
      if (form.closest("dialog:not([open])")) announce(message);
      else problem.textContent = reword(message);
    });
    form.ariaBusy = null;
  };
}

/**
 * Asks before something that removes or ends what the operator has.
 * @param {{ question: string, loss: string, agree: string }} wording
 * @param {() => Promise<string>} work Returns what to announce.
 * @param {string} onward The id of what takes the focus, as the button that asked will be gone.
 */
export function askFirst({ question, loss, agree }, work, onward) {
  show("question-title", question);
  show("loss", loss);
  show("agree", agree);
  onSubmit(byId("question-form"), async () => {
    const news = await work();
    dialog("question").close();
    byId(onward).focus();
    announce(news);
  });
  dialog("question").showModal();
}
