// The teacher's decisions, which the browser keeps until a grading has applied them.

import { columnNumber, placeOf } from "./data.js";
import { allOf } from "./dom.js";
import { downloadOverrides, timesInFile } from "./overrides_file.js";

/** @import { Line } from "./overrides_file.js" */

/**
 * What a decision is about. A new one on the same topic replaces it.
 * @typedef {object} Topic
 * @property {"clear" | "choice" | "points" | "comment"} kind
 * @property {string} student
 * @property {string} column It is empty for a choice that is about no cell.
 *
 * @typedef {object} Progress
 * @property {Line[]} lines
 * @property {string} version The version of the files that the teacher saw.
 * @property {number} timesBefore How often the overrides file had the same lines already.
 * @property {boolean} [isSaved]
 * @property {boolean} [isUndone] It was saved and then taken back, so the saved file is out of date.
 * @property {boolean} [isApplied] A later report has it. A report that was open before still needs it.
 *
 * @typedef {Topic & Progress & {id: string}} Decision
 */

/** Some browsers give all local files one storage. */
const STORAGE_KEY = `juror decisions ${location.pathname}`;
/** Lines apply from the top, so `clear` has to come before a new mark. */
const KINDS_IN_ORDER = ["clear", "choice", "points", "comment"];

const offeredLines = new Set(allOf("#attention [data-line]").map(({ dataset }) => dataset.line));
/** @type {(() => void)[]} */
const watchers = [];
/** Whether the browser keeps the decisions when the page is closed. */
export let areKept = true;
let stored = load();
const appliedIds = new Set(stored.filter(isApplied).map(({ id }) => id));
if (appliedIds.size > 0) noteApplied();

/** @returns {Decision[]} */
function load() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    areKept = false;
    return [];
  }
}

/** @param {Decision[]} decisions */
function store(decisions) {
  stored = decisions;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(decisions));
    areKept = true;
  } catch {
    areKept = false;
  }
  for (const watcher of watchers) watcher();
}

/** @param {Decision} decision */
function isApplied(decision) {
  return decision.isApplied || timesInFile(decision.lines) > decision.timesBefore;
}

/** One that was meant to replace an applied decision would now come on top of it, so it is set aside. */
function noteApplied() {
  const replaced = new Set(stored.filter((it) => appliedIds.has(it.id) && !it.isApplied).map(keyOf));
  store(stored.map((it) => {
    if (appliedIds.has(it.id)) return { ...it, isApplied: true };
    return replaced.has(keyOf(it)) ? { ...it, version: "replaced" } : it;
  }));
}

/** @param {Topic} topic */
function keyOf({ kind, student, column }) {
  return JSON.stringify([kind, student, column]);
}

/** @param {Topic} topic */
function versionOf({ student, column }) {
  return placeOf(student, column)?.cell.version ?? "";
}

/** Whether what it was made for is still as it was. @param {Decision} decision */
function fits(decision) {
  const isOffered = decision.kind !== "choice" || offeredLines.has(JSON.stringify(decision.lines[0]));
  return isOffered && versionOf(decision) === decision.version;
}

function unapplied() {
  return stored.filter(({ id }) => !appliedIds.has(id));
}

/** The decisions that saving adds to the file. */
export function pending() {
  return unapplied().filter((it) => !it.isUndone && fits(it));
}

/** Those that were made for other files or marks than this report has. They are not saved. */
export function setAside() {
  const isOfThisClass = (/** @type {Topic} */ { column }) => !column || columnNumber(column) >= 0;
  return unapplied().filter((it) => !it.isUndone && !fits(it) && isOfThisClass(it));
}

export function countUnsaved() {
  return new Set(unapplied().filter((it) => (!it.isSaved || it.isUndone) && fits(it)).map(keyOf)).size;
}

/** @param {Topic} topic */
export function decided(topic) {
  const key = keyOf(topic);
  return pending().find((it) => keyOf(it) === key)?.lines;
}

/**
 * @param {Topic} topic
 * @param {Line[]} lines Without any, the decision is taken back.
 */
export function decide({ kind, student, column }, lines) {
  const topic = { kind, student, column };
  const kept = stored.flatMap((old) => {
    if (appliedIds.has(old.id) || keyOf(old) !== keyOf(topic)) return [old];
    return old.isSaved ? [{ ...old, isUndone: true }] : [];
  });
  if (lines.length > 0) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join();
    kept.push({ ...topic, id, lines, version: versionOf(topic), timesBefore: timesInFile(lines) });
  }
  store(kept);
}

/** @param {Decision} decision */
export function discard({ id }) {
  store(stored.filter((it) => it.id !== id));
}

export function saveDecisions() {
  const saved = pending().sort((a, b) => KINDS_IN_ORDER.indexOf(a.kind) - KINDS_IN_ORDER.indexOf(b.kind));
  downloadOverrides(saved.flatMap(({ lines }) => lines));
  const kept = stored.filter((it) => !it.isUndone || appliedIds.has(it.id));
  store(kept.map((it) => (saved.includes(it) ? { ...it, isSaved: true } : it)));
}

/** Calls it now, and after each change. @param {() => void} watcher */
export function watchDecisions(watcher) {
  watchers.push(watcher);
  watcher();
}

// The same report may be open in another tab.
addEventListener("storage", ({ key }) => {
  if (key !== STORAGE_KEY) return;
  stored = load();
  for (const watcher of watchers) watcher();
});
addEventListener("beforeunload", (event) => !areKept && countUnsaved() > 0 && event.preventDefault());
