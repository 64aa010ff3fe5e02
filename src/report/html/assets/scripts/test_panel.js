// What the panel says of one test: the ways in which it is failed. Many who agree on one output
// point to a wrong answer.

import { columnNumber, data } from "./data.js";
import { count, make } from "./dom.js";
import { explanation, showSize, showTime, tag, testFiles } from "./evidence.js";

/** @import { Mistake } from "./data.js" */

const SHOWN_MISTAKES = 6;

/**
 * A button that narrows the matrix to these students.
 * @param {number[]} students
 * @param {string} column
 * @param {string} reason
 */
function picker(students, column, reason) {
  const button = make("button", "link", count(students.length, "student"));
  Object.assign(button.dataset, { students: students.join(" "), column, reason });
  return button;
}

/**
 * @param {string} column
 * @param {string} name
 */
export function testPanel(column, name) {
  const problem = columnNumber(column);
  const tests = data().columns[problem]?.tests ?? [];
  const test = tests.find((it) => it.name === name);
  if (!test) return undefined;
  const failing = test.mistakes.flatMap(({ students }) => students);
  const reason = `fail ${name} of ${column}`;
  const seen = test.hiddenAs ? `in feedback it is “${test.hiddenAs}”` : "visible in feedback";
  const described = (/** @type {Mistake} */ { students, example }) => {
    const run = data().students[example].cells[problem].attempt?.runs[tests.indexOf(test)];
    if (!run) return [];
    const title = make("h3", "", picker(students, column, `${reason} in the same way`), " ", tag(run[0]));
    return [title, ...explanation(data().notes[run[3]])];
  };
  const rarer = test.mistakes.length - SHOWN_MISTAKES;
  return {
    heading: [name, make("span", "dim", ` · ${column}`)],
    content: [
      make("p", "", make("span", "figure", `${test.passed} of ${test.passed + failing.length} pass`),
        ...(failing.length > 0 ? [" · failed by ", picker(failing, column, reason)] : [])),
      make("p", "dim", `${showTime(test.millis)} · ${showSize(test.kib)} · ${seen}`),
      testFiles(test),
      ...test.mistakes.slice(0, SHOWN_MISTAKES).flatMap(described),
      rarer > 0 && make("p", "dim", `Rarer ways to fail it: ${rarer}.`),
    ],
  };
}
