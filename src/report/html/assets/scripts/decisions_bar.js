// Shows how many decisions are unsaved and in which cells they lie, and saves them.

import { areKept, countUnsaved, pending, saveDecisions, setAside, watchDecisions } from "./decisions.js";
import { allOf, count, onClick, present } from "./dom.js";
import { cellButton } from "./matrix.js";
import { afterSaving } from "./overrides_file.js";
import { changeView } from "./view.js";

/** @import { Decision } from "./decisions.js" */

function summary() {
  const [unsaved, all, aside] = [countUnsaved(), pending().length, setAside().length];
  const saved = all > 0 && `${count(all, "decision")} saved. ${afterSaving()}`;
  return present([
    unsaved > 0 ? `${count(unsaved, "unsaved decision")}.` : saved,
    unsaved > 0 && !areKept && "This browser does not keep them, so save before you leave.",
    aside > 0 && `${aside} set aside.`,
  ]).join(" ");
}

/** What a cell of the matrix says of a decision. @param {Decision} decision */
function badge({ kind, lines: [[verb, , , points]] }) {
  if (kind !== "points") return "✎";
  return verb === "mark" ? `→ ${points}` : `${points.startsWith("-") ? "" : "+"}${points}`;
}

watchDecisions(() => {
  const [text, isUnsaved] = [summary(), countUnsaved() > 0];
  for (const bar of allOf(".saving")) {
    bar.hidden = !text;
    bar.classList.toggle("unsaved", isUnsaved);
    bar.children[0].textContent = text;
  }
  for (const label of allOf("#matrix [data-decided]")) delete label.dataset.decided;
  for (const decision of pending()) {
    const label = decision.column ? cellButton(decision.student, decision.column)?.querySelector("b") : null;
    if (label && (decision.kind === "points" || !label.dataset.decided)) label.dataset.decided = badge(decision);
  }
});

onClick(".saving .save", saveDecisions);
onClick(".saving .review", () => changeView({ panel: { kind: "decisions" } }));
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || !summary()) return;
  event.preventDefault();
  saveDecisions();
});
