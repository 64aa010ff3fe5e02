// Writes the overrides file: its text at the last grading, and new lines below that.

import { data } from "./data.js";
import { make } from "./dom.js";

/** @typedef {string[]} Line The cells of a line, of which the first is its verb. */

const DEFAULT_NAME = "overrides.csv";
const BOM = "\uFEFF";
/** The cell of a `mark` or `add` line that holds a number, which may start with a minus. */
const POINTS_CELL = 3;

/** @type {string[] | undefined} */
let earlierLines;

/**
 * An apostrophe keeps a spreadsheet from taking text for a formula. Where `;` is the delimiter, it
 * starts a cell too. juror drops the apostrophe.
 * @param {string} text
 */
function inert(text) {
  return text.replace(/(^|;)(?=[ "]*[=+\-@＝＋－＠])/g, "$1'");
}

/** @param {Line} line */
function written(line, delimiter = ",") {
  const hasPoints = ["mark", "add"].includes(line[0]);
  const cells = line.map((cell, at) => (hasPoints && at === POINTS_CELL ? cell : inert(cell)));
  const quote = (/** @type {string} */ cell) => `"${cell.replaceAll('"', '""')}"`;
  return cells.map((cell) => (/[",;]/.test(cell) ? quote(cell) : cell)).join(delimiter);
}

/** The same, however a spreadsheet has quoted, delimited and padded the line. @param {string} line */
function essence(line) {
  return line.replace(/["',;.\s]+/g, " ").trim();
}

/** How often the file had these lines, one after another, at the last grading. @param {Line[]} lines */
export function timesInFile(lines) {
  const earlier = (earlierLines ??= data().overrides.text.split(/[\r\n]+/).map(essence));
  const wanted = lines.map((line) => essence(written(line)));
  return earlier.filter((_, at) => wanted.every((line, step) => earlier[at + step] === line)).length;
}

/** New lines keep to the file's delimiter and line ends. @param {Line[]} lines */
function fileWith(lines) {
  const earlier = data().overrides.text.replace(/^\uFEFF/, "");
  const delimiter = earlier.match(/^"?[a-z-]+"?([,;\t])/im)?.[1];
  const lineEnd = earlier.match(/\r\n|\r|\n/)?.[0] ?? "\n";
  const gap = /[^\r\n]$/.test(earlier) ? lineEnd : "";
  const text = earlier + gap + lines.map((line) => written(line, delimiter) + lineEnd).join("");
  // Excel takes a file without the mark for ANSI.
  return /\P{ASCII}/u.test(text) ? BOM + text : text;
}

export function afterSaving() {
  const { path, text } = data().overrides;
  // Older stored results have no copy of the file, so the new one must not replace it.
  if (!path && !text) return "Add the file's lines to your overrides file, and grade again.";
  return `Put the file ${path ? `at ${path}` : "in place of your overrides file"}, and grade again.`;
}

/** @param {Line[]} lines */
export function downloadOverrides(lines) {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([fileWith(lines)], { type: "text/csv" }));
  link.download = data().overrides.name || DEFAULT_NAME;
  link.click();
}
