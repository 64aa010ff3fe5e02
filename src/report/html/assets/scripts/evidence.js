// Shows what judging found: tests, diffs, outputs and source.

import { data } from "./data.js";
import { make, present } from "./dom.js";

/** @import { Attempt, DiffLine, Group, Note, Run, Source, Test } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** More passed tests than this would push the source out of sight. */
const UNFOLDED_TESTS = 10;

/** @param {number} millis */
export function showTime(millis) {
  if (millis >= 999.5) return `${Number((millis / 1000).toFixed(2))} s`;
  return `${Number(millis.toFixed(millis < 100 ? 1 : 0))} ms`;
}

/** @param {number} kib */
export function showSize(kib) {
  return kib < 1024 ? `${kib} KiB` : `${Number((kib / 1024).toFixed(1))} MiB`;
}

/** @param {string} status */
export function tag(status, text = data().meanings[status]) {
  const element = make("span", `tag ${status}`, text);
  element.title = data().meanings[status] ?? "";
  return element;
}

/**
 * @param {string} caption
 * @param {string | undefined} text
 */
export function quoted(caption, text) {
  return text && make("figure", "", make("figcaption", "", caption), make("pre", "", text));
}

/** @param {Test} test */
export function testFiles(test) {
  const files = make("div", "pair", quoted("Input", test.input), quoted("Answer", test.answer));
  return make("div", "", quoted("Command", test.command), files, quoted("Your hint", test.hint));
}

/** @param {DiffLine} line */
function diffLine([side, number, parts]) {
  const text = make("code", "", ...parts.map((part, at) => (at % 2 ? make("mark", "", part) : part)));
  return make("div", side, make("span", "", side), make("span", "", String(number)), text);
}

/** @param {Note} note */
export function explanation(note) {
  return [
    note.message && make("p", "", note.message),
    note.credit && make("p", "", `The checker gave ${note.credit}.`),
    note.diff && make("div", "diff", ...note.diff.map(diffLine)),
    note.output === "" ? make("p", "", "The output is empty.") : quoted("Output", note.output),
    quoted("Dialogue", note.transcript),
    quoted("Standard error", note.stderr),
    ...(note.hints ?? []).map((hint) => make("p", "", make("b", "", "Hint: "), hint)),
    note.retried && make("p", "dim", `It was run again, alone: ${note.retried}.`),
  ];
}

/**
 * One test of a hand-in, which unfolds if there is more to say.
 * @param {Test} test
 * @param {Run} run
 * @param {Attempt} attempt
 */
function runRow(test, [verdict, tenths, kib, note], { timeFactor, groups }) {
  const limit = test.millis * timeFactor;
  const gauge = make("span", "gauge");
  gauge.style.setProperty("--fill", `${Math.min(100, (tenths * 10) / limit)}%`);
  gauge.title = `of the time limit, ${showTime(limit)}`;
  const usage = [gauge, make("span", "", showTime(tenths / 10)), make("span", "", showSize(kib))];
  const remarks = present([...test.groups.map((at) => groups[at]?.name), !test.hiddenAs && "visible"]);
  const name = make("span", "", test.name, " ", make("small", "", remarks.join(" · ")));
  const columns = [name, tag(verdict, verdict), ...(verdict === "SKIP" ? [] : usage)];
  const why = present(explanation(data().notes[note]));
  if (why.length === 0) return make("div", "run", ...columns);
  const more = make("div", "why", ...why, testFiles(test));
  return make("details", "", make("summary", "run", ...columns), more);
}

/** @param {Group} group */
function groupRow({ name, verdict, result, score, why }) {
  const points = make("span", "", score, why && make("span", "dim", `, ${why}`));
  return make("div", "run group", make("span", "", name), tag(verdict, result), points);
}

/**
 * @param {Source} source
 * @param {Child} beside What follows the file's name.
 */
export function listing({ name, text, is_cut: isCut }, beside = null) {
  const lines = make("pre", "source");
  for (const line of text.split("\n")) lines.append(make("span", "", line), "\n");
  const title = make("h3", "", name, isCut && make("span", "dim", " (its beginning)"), " ", beside);
  return [title, lines];
}

/**
 * @param {Attempt} attempt
 * @param {Test[]} tests
 */
export function results(attempt, tests) {
  const { groups, runs } = attempt;
  const rows = runs.map((run, at) => runRow(tests[at], run, attempt));
  const failed = rows.filter((_, at) => !["AC", "SKIP"].includes(runs[at][0]));
  const others = rows.filter((row) => !failed.includes(row));
  failed[0]?.setAttribute("open", "");
  const passed = runs.filter(([verdict]) => verdict === "AC").length;
  const skipped = others.length - passed;
  const rest = make("summary", "", `${passed} passed`, skipped > 0 && `, ${skipped} skipped`);
  const folded = make("details", "", rest, ...others);
  folded.open = others.length <= UNFOLDED_TESTS;
  return [
    quoted(attempt.verdict === "CE" ? "Compiler output" : "Message", attempt.message),
    ...(groups.length > 0 ? [make("h3", "", "Groups"), make("div", "", ...groups.map(groupRow))] : []),
    runs.length > 0 && make("h3", "", "Tests"),
    failed.length > 0 && make("div", "", ...failed),
    others.length > 0 && folded,
  ];
}
