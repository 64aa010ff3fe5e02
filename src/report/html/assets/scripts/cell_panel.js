// What the panel says of one student's cell.

import { lineOf } from "./choices.js";
import { columnNumber, data } from "./data.js";
import { allOf, make, present } from "./dom.js";
import { listing, results, tag } from "./evidence.js";

/** @import { Place } from "./data.js" */

/** Copies of the entries under "Needs attention" that bear on the cell. @param {Place} place */
function entriesFor({ student, column }) {
  const [who, which] = [data().students.indexOf(student), columnNumber(column.name)];
  const bears = (/** @type {HTMLElement} */ { dataset: { columns } }) =>
    columns ? columns.split(" ").includes(String(which)) : !column.isManual;
  return allOf(`#attention li[data-concerns~="${who}"]`).filter(bears).map((entry) => {
    const copy = /** @type {HTMLElement} */ (entry.cloneNode(true));
    copy.querySelector(".who")?.remove();
    const isForAnother = (/** @type {HTMLElement} */ button) => ![-1, which].includes(columnNumber(lineOf(button)[2]));
    for (const button of allOf("[data-line]", copy).filter(isForAnother)) button.remove();
    return copy;
  });
}

/**
 * The files that could be graded instead, each with the button that picks it.
 * @param {Place} place
 * @param {HTMLElement[]} entries
 */
function candidates({ student }, entries) {
  const picks = entries.flatMap((entry) => allOf("[data-line]", entry)).filter((it) => lineOf(it)[0] === "use");
  const named = new Set(picks.flatMap((pick) => lineOf(pick).slice(3)));
  // The other files of a program lie in the same folder as the one that starts it.
  const folders = [...named].map((name) => name.slice(0, name.lastIndexOf("/") + 1));
  const sources = student.candidates.filter(({ name }) => folders.some((folder) => name.startsWith(folder)));
  return sources.flatMap((source) =>
    listing(source, picks.find((pick) => lineOf(pick)[3] === source.name)?.cloneNode(true)),
  );
}

/** How the mark came about, and what the teacher has said so far. @param {Place} place */
function account({ student, column, cell }) {
  const withdraw = make("button", "choice", "Withdraw your earlier marks and comments");
  withdraw.dataset.line = JSON.stringify(["clear", student.id, column.name]);
  return [
    cell.account.length > 0 && make("ul", "account", ...cell.account.map((line) => make("li", "", line))),
    ...cell.comments.map((text) => make("blockquote", "", text)),
    cell.isTeachers && make("p", "", withdraw),
    ...student.comments.map((text) => make("blockquote", "", make("small", "", "On the whole work: "), text)),
  ];
}

/**
 * @param {Place} place
 * @param {HTMLElement[]} entries
 */
function judged(place, entries) {
  const { column, cell: { attempt, status } } = place;
  const others = candidates(place, entries);
  const isHeld = status === "UNSETTLED";
  return [
    attempt && isHeld && make("h3", "", `As judged: ${attempt.score} `, tag(attempt.verdict)),
    ...(attempt ? [...results(attempt, column.tests), ...attempt.sources.flatMap((it) => listing(it))] : []),
    attempt && others.length > 0 && make("h3", "divider", "Files that were not graded"),
    ...others,
  ];
}

/** A manual column is about all of a student's work. @param {Place} place */
function allSources({ student }) {
  const graded = student.cells.flatMap(({ attempt, score, status }, at) => {
    const result = () => make("span", "aside", `${data().columns[at].name}: ${score} `, tag(status));
    return attempt?.sources.flatMap((source) => listing(source, result())) ?? [];
  });
  const others = student.candidates.flatMap((it) => listing(it, make("span", "aside", "not graded")));
  return graded.length + others.length > 0 ? [...graded, ...others] : [make("p", "", "There is no source to show.")];
}

/** @param {Place} place */
export function cellPanel(place) {
  const { student, column, cell } = place;
  const entries = entriesFor(place);
  const origin = present([student.id !== student.name && `id ${student.id}`, cell.attempt?.path, cell.attempt?.language]);
  return {
    heading: [make("bdi", "", student.name), make("span", "dim", ` · ${column.name}`)],
    content: [
      make("p", "", make("span", "figure", cell.score), " ", tag(cell.status), " ", cell.isLate && tag("late", "late")),
      origin.length > 0 && make("p", "dim", origin.join(" · ")),
      ...account(place),
      entries.length > 0 ? make("ul", "entries", ...entries) : cell.hold && make("p", "", cell.hold),
      ...(column.isManual ? allSources(place) : judged(place, entries)),
    ],
  };
}
