// The panel at the side: opens what the view names, and steps from student to student.

import { cellPanel } from "./cell_panel.js";
import { showChosen } from "./choices.js";
import { data, placeOf } from "./data.js";
import { watchDecisions } from "./decisions.js";
import { decisionsPanel } from "./decisions_panel.js";
import { byId, onClick, present } from "./dom.js";
import { focusPoints, isMarkingWrong, showMarking } from "./marking.js";
import { cellButton, shownStudents } from "./matrix.js";
import { testPanel } from "./test_panel.js";
import { changeView, drawView, view } from "./view.js";

/** @import { Place } from "./data.js" */

const dialog = byId("details", HTMLDialogElement);
const panelBody = byId("details-body", HTMLElement);
const previous = byId("previous", HTMLButtonElement);
const next = byId("next", HTMLButtonElement);
const position = byId("position", HTMLElement);
/** How far a key scrolls the source while a mark is being typed, in heights of the panel. */
const SCROLLING = new Map([["ArrowUp", -0.15], ["ArrowDown", 0.15], ["PageUp", -0.9], ["PageDown", 0.9]]);

/** The cell that the panel shows. @type {Place | undefined} */
let openPlace;

function closePanel() {
  dialog.close();
  const isFromMatrix = document.activeElement?.matches("body, dialog *, #matrix *");
  if (openPlace && isFromMatrix) cellButton(openPlace.student.id, openPlace.column.name)?.focus();
  openPlace = undefined;
}

function drawPanel() {
  const subject = view.panel;
  const place = subject?.kind === "cell" ? placeOf(subject.student, subject.column) : undefined;
  const shown =
    subject?.kind === "test" ? testPanel(subject.column, subject.test)
    : subject?.kind === "decisions" ? decisionsPanel()
    : place && cellPanel(place);
  if (!shown) return subject ? changeView({ panel: null }) : closePanel();
  openPlace = place;
  byId("details-title", HTMLElement).replaceChildren(...present(shown.heading));
  panelBody.replaceChildren(...present(shown.content));
  showMarking(place);
  showChosen();
  const students = shownStudents();
  const at = place ? students.indexOf(place.student.id) : -1;
  previous.hidden = next.hidden = position.hidden = at < 0;
  previous.disabled = at === 0;
  next.disabled = at === students.length - 1;
  position.textContent = `${at + 1} of ${students.length}`;
  if (!dialog.open) dialog.showModal();
  panelBody.scrollTop = 0;
  if (place?.column.isManual) focusPoints();
  else if (document.activeElement?.matches("body, :disabled")) panelBody.focus();
}

/** To the same column of the student above or below, as the matrix now stands. @param {number} by */
function step(by) {
  if (!openPlace) return;
  if (isMarkingWrong()) return focusPoints();
  const students = shownStudents();
  const at = students.indexOf(openPlace.student.id);
  const student = at < 0 ? undefined : students[at + by];
  if (student !== undefined) changeView({ panel: { kind: "cell", student, column: openPlace.column.name } });
}

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function actionOf({ key, target, shiftKey }) {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (isField && key === "Enter") {
    if (shiftKey && target instanceof HTMLTextAreaElement) return undefined;
    return () => {
      step(shiftKey ? -1 : 1);
      focusPoints();
    };
  }
  const share = SCROLLING.get(key);
  if (share && target instanceof HTMLInputElement) return () => panelBody.scrollBy(0, share * panelBody.clientHeight);
  // In a listing these keys scroll, and in text they move the caret.
  if (shiftKey || target instanceof HTMLPreElement || (isField && target.value !== "")) return undefined;
  if (key === "ArrowLeft" || key === "ArrowRight") return () => step(key === "ArrowLeft" ? -1 : 1);
  return key === "m" && !isField && openPlace ? focusPoints : undefined;
}

drawView(["panel"], drawPanel);
watchDecisions(() => {
  if (view.panel?.kind !== "decisions") return;
  const { scrollTop } = panelBody;
  drawPanel();
  panelBody.scrollTop = scrollTop;
});

onClick("#matrix td button", (button) => {
  const { cellIndex, parentElement: row } = /** @type {HTMLTableCellElement} */ (button.parentElement);
  changeView({ panel: { kind: "cell", student: row?.dataset.id ?? "", column: data().columns[cellIndex - 1].name } });
});
onClick("button[data-student]", ({ dataset: { student = "", column = "" } }) =>
  changeView({ panel: { kind: "cell", student, column } }),
);
onClick("button[data-test]", ({ dataset: { test = "", column = "" } }) =>
  changeView({ panel: { kind: "test", column, test } }),
);
onClick("dialog [data-line]", () => showMarking(openPlace));
onClick("#previous", () => step(-1));
onClick("#next", () => step(1));
onClick("#close", () => changeView({ panel: null }));
// The panel's children fill it, so only a press on the backdrop lands on the dialog itself.
dialog.addEventListener("mousedown", ({ target }) => target === dialog && changeView({ panel: null }));
dialog.addEventListener("cancel", () => changeView({ panel: null }));
dialog.addEventListener("close", () => view.panel && !dialog.open && changeView({ panel: null }));
dialog.addEventListener("keydown", (event) => {
  const action = !(event.altKey || event.ctrlKey || event.metaKey || event.isComposing) && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
