// The buttons that settle what needs attention, each of which stands for a line of the overrides file.

import { columnNumber } from "./data.js";
import { decide, decided, pending, watchDecisions } from "./decisions.js";
import { allOf, onClick } from "./dom.js";

/** @import { Topic } from "./decisions.js" */
/** @import { Line } from "./overrides_file.js" */

/** @param {HTMLElement} button @returns {Line} */
export function lineOf(button) {
  return JSON.parse(button.dataset.line ?? "[]");
}

/**
 * Choices for one cell exclude each other. So do those on a student's time, and on who they are.
 * @param {Line} line
 * @returns {Topic}
 */
function topicOf([verb, student, third = ""]) {
  if (verb === "mark") return { kind: "points", student, column: third };
  if (verb === "clear") return { kind: "clear", student, column: third };
  const isOnWork = ["use", "missing", "accept"].includes(verb);
  if (isOnWork && columnNumber(third) >= 0) return { kind: "choice", student, column: third };
  const isOnTime = ["late", "on-time", "extend"].includes(verb);
  const about = isOnTime ? "time" : isOnWork || verb === "ignore" ? third : "";
  return { kind: "choice", student: `${student} ${about}`, column: "" };
}

export function showChosen() {
  const chosen = new Set(pending().map(({ lines }) => JSON.stringify(lines[0])));
  for (const button of allOf("[data-line]")) button.ariaPressed = String(chosen.has(button.dataset.line ?? ""));
}

onClick("button[data-line]", (button) => {
  const line = lineOf(button);
  const isChosen = JSON.stringify(decided(topicOf(line))?.[0]) === button.dataset.line;
  decide(topicOf(line), isChosen ? [] : [line]);
});
watchDecisions(showChosen);
