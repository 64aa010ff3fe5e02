// Sorts and narrows the table of students.

import { makeTabStop } from "./arrows.js";
import { columnNumber, data } from "./data.js";
import { byId, onClick, present } from "./dom.js";
import { changeView, drawView, view } from "./view.js";

const matrix = byId("matrix", HTMLTableElement);
const search = byId("search", HTMLInputElement);
const only = byId("only", HTMLSelectElement);
const narrowed = byId("narrowed", HTMLElement);
const headers = [...matrix.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
/** Letters that Unicode does not take apart into a plain one and an accent. */
const PLAIN_LETTERS = Object.entries({
  ß: "ss", æ: "ae", œ: "oe", þ: "th", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ŋ: "n",
  ə: "e", ς: "σ", "’": "'",
});
const studentRows = new Map([...matrix.tBodies[0].rows].map((row) => [
  row.dataset.id ?? "",
  { row, words: plain(row.cells[0].textContent), kinds: row.dataset.kinds?.split(" ") ?? [] },
]));

/** Without case and accents, so that "soren" finds Søren. @param {string} text */
function plain(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return PLAIN_LETTERS.reduce((text, [letter, simple]) => text.replaceAll(letter, simple), bare);
}

/**
 * @param {string} student
 * @param {string} column
 */
export function cellButton(student, column) {
  return studentRows.get(student)?.row.cells[columnNumber(column) + 1]?.querySelector("button");
}

/** The ids of the students, as the table now stands. */
export function shownStudents() {
  return [...matrix.tBodies[0].rows].filter((row) => !row.hidden).map((row) => row.dataset.id ?? "");
}

function narrow() {
  if (search.value !== view.search) search.value = view.search;
  only.value = view.only;
  // After a regrade, nobody may be left of the kind that was chosen.
  only.selectedIndex = Math.max(0, only.selectedIndex);
  const terms = plain(view.search).split(/\s+/);
  const picked = view.picked && new Set(view.picked.ids);
  for (const [id, { row, words, kinds }] of studentRows) {
    row.hidden = !(
      terms.every((term) => words.includes(term)) &&
      (!only.value || kinds.includes(only.value)) &&
      (picked?.has(id) ?? true)
    );
  }
  const [left, all] = [shownStudents().length, studentRows.size];
  byId("shown", HTMLElement).textContent = (left < all ? `${left} of ` : "") + all;
  byId("nobody", HTMLElement).hidden = left > 0;
  const filters = present([
    view.picked && `those who ${view.picked.reason}`,
    only.value && `“${only.selectedOptions[0].text}”`,
    view.search && `names and ids with “${view.search}”`,
  ]);
  narrowed.hidden = filters.length === 0;
  narrowed.children[0].textContent = `Only ${filters.join(", and only ")}.`;
  // Tab could not enter the table through a hidden row.
  if (matrix.querySelector("[hidden] button:not([tabindex='-1'])")) {
    makeTabStop(matrix, /** @type {HTMLElement} */ (headers[0].firstElementChild));
  }
}

function sort() {
  const column = Math.min(view.sort.column, headers.length - 1);
  const sign = view.sort.rises ? 1 : -1;
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[column].ariaSort = view.sort.rises ? "ascending" : "descending";
  const keyed = [...studentRows.values()].map(({ row }) => {
    const cell = row.cells[column];
    // Those with no mark stay last either way, and nothing handed in is less than a 0.
    const score = cell.dataset.score ? Number(cell.dataset.score) : sign * Infinity;
    const work = cell.querySelector("button") ? cell : row;
    const isHandedIn = work.querySelector("button:not(.MISSING, .BLANK)") !== null;
    return { row, score, text: cell.textContent, isHandedIn };
  });
  keyed.sort((a, b) =>
    column === 0
      ? sign * collator.compare(a.text, b.text)
      : sign * (a.score - b.score || Number(a.isHandedIn) - Number(b.isHandedIn)),
  );
  matrix.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

drawView(["sort"], sort);
drawView(["search", "only", "picked"], narrow);

// Names start from A, and scores from the top.
headers.forEach((header, column) => header.addEventListener("click", () => {
  const rises = column === view.sort.column ? !view.sort.rises : column === 0;
  changeView({ sort: { column, rises } });
}));
search.addEventListener("input", () => changeView({ search: search.value }));
only.addEventListener("change", () => changeView({ only: only.value }));
onClick("#narrowed button", () => {
  changeView({ search: "", only: "", picked: null });
  search.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || view.panel) return;
  event.preventDefault();
  search.select();
  search.focus();
});

// A button that lists students narrows the table to them.
onClick("button[data-students]", ({ dataset: { students = "", reason = "", column = "" } }) => {
  const ids = students.split(" ").map((place) => data().students[Number(place)].id);
  changeView({ search: "", only: "", picked: { ids, reason }, panel: null });
  cellButton(shownStudents()[0], column)?.focus();
  byId("students", HTMLElement).scrollIntoView();
});
