// The class, as `details.rs` wrote it into the page.

import { byId } from "./dom.js";

/**
 * @typedef {{students: number[], example: number}} Mistake
 * @typedef {{name: string, hiddenAs: string | null, groups: number[], millis: number, kib: number,
 *   input: string, answer: string, command: string, hint: string, passed: number,
 *   mistakes: Mistake[]}} Test
 * @typedef {{name: string, max: number | null, isManual: boolean, tests: Test[]}} Column
 * @typedef {[verdict: string, tenthsOfMillis: number, kib: number, note: number]} Run
 * @typedef {[side: string, number: number, parts: string[]]} DiffLine
 * @typedef {{message: string, credit?: string, retried?: string, diff?: DiffLine[], output?: string,
 *   transcript?: string, stderr?: string, hints?: string[]}} Note
 * @typedef {{name: string, text: string, is_cut: boolean}} Source
 * @typedef {{name: string, verdict: string, result: string, score: string, why: string}} Group
 * @typedef {{path: string, language: string | null, timeFactor: number, verdict: string,
 *   score: string, message: string, sources: Source[], groups: Group[], runs: Run[]}} Attempt
 * @typedef {{status: string, score: string, isLate: boolean, hold: string, account: string[],
 *   comments: string[], isTeachers: boolean, version: string, attempt: Attempt | null}} Cell
 * @typedef {{name: string, id: string, comments: string[], candidates: Source[],
 *   cells: Cell[]}} Student
 * @typedef {{meanings: Record<string, string>, overrides: {path: string, name: string, text: string},
 *   columns: Column[], students: Student[], notes: Note[]}} Data
 * @typedef {{student: Student, column: Column, cell: Cell}} Place
 */

/** @type {Data | undefined} */
let parsed;
/** @type {Map<string, Student> | undefined} */
let studentsById;

/** Read on first use, so that a large class opens at once. @returns {Data} */
export function data() {
  return (parsed ??= JSON.parse(byId("data", HTMLScriptElement).text));
}

/** @param {string} name */
export function columnNumber(name) {
  return data().columns.findIndex((column) => column.name === name);
}

/**
 * What the browser remembers goes by ids and names, which a regrade may have taken away.
 * @param {string} id
 * @param {string} column
 * @returns {Place | undefined}
 */
export function placeOf(id, column) {
  studentsById ??= new Map(data().students.map((student) => [student.id, student]));
  const [student, at] = [studentsById.get(id), columnNumber(column)];
  return student && at >= 0 ? { student, column: data().columns[at], cell: student.cells[at] } : undefined;
}
