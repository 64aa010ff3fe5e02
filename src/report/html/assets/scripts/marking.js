// The fields under a cell, for the teacher's own mark and comment. What is typed counts at once.

import { decide, decided } from "./decisions.js";
import { byId } from "./dom.js";

/** @import { Place } from "./data.js" */

const marking = byId("marking", HTMLElement);
const pointsField = byId("points", HTMLInputElement);
const reasonField = byId("reason", HTMLInputElement);
const commentField = byId("comment", HTMLTextAreaElement);
const effect = byId("effect", HTMLOutputElement);

/** @type {{student: string, column: string, max: number | null} | undefined} */
let marked;

/** A tab or another control character would not survive a spreadsheet. @param {string} text */
function tidy(text) {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/**
 * A sign adds or takes away; a bare number is the mark.
 * @param {string} text
 * @param {number | null} max
 * @returns {{verb?: string, points?: string, says: string, isWrong?: boolean}}
 */
function readPoints(text, max) {
  const bare = text.normalize("NFKC").replace(/\s/g, "").replace("−", "-").replace(",", ".");
  if (/^[+-]?\.?$/.test(bare)) return { says: "" };
  if (!/^[+-]?\d{0,9}(\.\d{0,4})?$/.test(bare)) {
    return { says: "Write a number, such as 7.5, +2 or -5.", isWrong: true };
  }
  const number = Number(bare);
  if (/^[+-]/.test(bare)) {
    const says = number < 0 ? `Takes ${-number} away.` : `Adds ${number}.`;
    return { verb: "add", points: String(number), says };
  }
  if (max !== null && number > max) {
    return { says: `The most is ${Number(max.toFixed(2))}. Give extra points with +.`, isWrong: true };
  }
  return { verb: "mark", points: String(number), says: `Sets the mark to ${number}.` };
}

function checkPoints() {
  const read = readPoints(pointsField.value, marked?.max ?? null);
  const isReasonAlone = !read.says && tidy(reasonField.value) !== "";
  effect.value = isReasonAlone ? "A reason is kept only with a mark." : read.says;
  pointsField.ariaInvalid = String(Boolean(read.isWrong || isReasonAlone));
  return read;
}

function keepPoints() {
  if (!marked) return;
  const { verb, points } = checkPoints();
  const reason = [tidy(reasonField.value)].filter(Boolean);
  const lines = verb && points ? [[verb, marked.student, marked.column, points, ...reason]] : [];
  decide({ kind: "points", ...marked }, lines);
}

function keepComment() {
  if (!marked) return;
  const { student, column } = marked;
  const paragraphs = commentField.value.split("\n").map(tidy).filter(Boolean);
  decide({ kind: "comment", ...marked }, paragraphs.map((text) => ["comment", student, column, text]));
}

/** Whether what stands in the fields could not be kept, so that moving on would lose it. */
export function isMarkingWrong() {
  return !marking.hidden && pointsField.ariaInvalid === "true";
}

/** @param {Place | undefined} place Without one, the fields are hidden. */
export function showMarking(place) {
  marking.hidden = !place;
  marked = place && { student: place.student.id, column: place.column.name, max: place.column.max };
  if (!marked) return;
  const [verb, , , points = "", reason = ""] = decided({ kind: "points", ...marked })?.[0] ?? [];
  pointsField.value = verb === "add" && !points.startsWith("-") ? `+${points}` : points;
  reasonField.value = reason;
  commentField.value = decided({ kind: "comment", ...marked })?.map((line) => line[3]).join("\n") ?? "";
  checkPoints();
}

export function focusPoints() {
  pointsField.focus();
  pointsField.select();
}

pointsField.addEventListener("input", keepPoints);
reasonField.addEventListener("input", keepPoints);
commentField.addEventListener("input", keepComment);
