// Sorts and narrows the table of students, and moves through the page's tables by arrow keys.

const matrix = /** @type {HTMLTableElement} */ (document.getElementById("matrix"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const only = /** @type {HTMLSelectElement} */ (document.getElementById("only"));
const narrowed = /** @type {HTMLElement} */ (document.getElementById("narrowed"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const nobody = /** @type {HTMLElement} */ (document.getElementById("nobody"));
const headers = [...matrix.rows[0].cells];
const students = [...matrix.tBodies[0].rows].map((row, place) => ({
  row,
  place,
  words: plain(row.cells[0].textContent),
}));
const collator = new Intl.Collator(undefined, { numeric: true });
const PAGE_ROWS = 10;

/** The places of the students picked in a problem's plots. @type {Set<number> | null} */
let picked = null;

/** Without case and accents, so that "jose" finds José. @param {string} text */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function filter() {
  const terms = plain(search.value).split(/\s+/);
  for (const { row, place, words } of students) {
    row.hidden = !(
      terms.every((term) => words.includes(term)) &&
      (!only.value || row.getElementsByClassName(only.value).length > 0) &&
      (picked?.has(place) ?? true)
    );
  }
  const left = students.filter(({ row }) => !row.hidden).length;
  shown.textContent = (left < students.length ? `${left} of ` : "") + students.length;
  nobody.hidden = left > 0;
  narrowed.hidden = !picked;
  // Tab could not enter the table through a hidden row.
  if (matrix.querySelector("[hidden] button:not([tabindex='-1'])")) {
    makeTabStop(matrix, /** @type {HTMLElement} */ (headers[0].firstElementChild));
  }
}

/** Names start from A, and scores from the top. @param {HTMLTableCellElement} header */
function sortBy(header) {
  const column = header.cellIndex;
  const rises = header.ariaSort ? header.ariaSort === "descending" : column === 0;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.ariaSort = rises ? "ascending" : "descending";
  const sign = rises ? 1 : -1;
  const keyed = students.map(({ row }) => {
    const cell = row.cells[column];
    // Those with no mark stay last either way, and nothing handed in is less than a 0.
    const score = cell.dataset.score ? Number(cell.dataset.score) : sign * Infinity;
    const work = cell.querySelector("button") ? cell : row;
    const isHandedIn = work.querySelector("button:not(.MISSING)") !== null;
    return { row, score, text: cell.textContent, isHandedIn };
  });
  keyed.sort((a, b) =>
    column === 0
      ? sign * collator.compare(a.text, b.text)
      : sign * (a.score - b.score || Number(a.isHandedIn) - Number(b.isHandedIn)),
  );
  matrix.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

/**
 * A table is one stop for Tab: the button that was last used.
 * @param {Element} table
 * @param {HTMLElement} button
 */
function makeTabStop(table, button) {
  table.querySelector("button:not([tabindex='-1'])")?.setAttribute("tabindex", "-1");
  button.tabIndex = 0;
}

/**
 * The button to which a key leads.
 * @param {HTMLTableElement} table
 * @param {HTMLButtonElement} from
 * @param {string} key
 * @returns {HTMLButtonElement | undefined}
 */
function neighbour(table, from, key) {
  const rows = [...table.rows].filter((row) => !row.hidden && row.querySelector("button"));
  const row = /** @type {HTMLTableRowElement} */ (from.closest("tr"));
  const column = /** @type {HTMLTableCellElement} */ (from.parentElement).cellIndex;
  const across = [...row.querySelectorAll("button")];
  /** @param {number} steps */
  const down = (steps) => {
    const to = rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + steps))];
    const buttons = [...to.querySelectorAll("button")];
    return to.cells[column].querySelector("button") ?? buttons.at(column === 0 ? 0 : -1);
  };
  switch (key) {
    case "ArrowLeft": return across[across.indexOf(from) - 1] ?? from;
    case "ArrowRight": return across[across.indexOf(from) + 1] ?? from;
    case "Home": return across[0];
    case "End": return across.at(-1);
    case "ArrowUp": return down(-1);
    case "ArrowDown": return down(1);
    case "PageUp": return down(-PAGE_ROWS);
    case "PageDown": return down(PAGE_ROWS);
    default: return undefined;
  }
}

for (const table of document.querySelectorAll("table")) {
  table.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLButtonElement) makeTabStop(table, target);
  });
  table.addEventListener("keydown", (event) => {
    if (!(event.target instanceof HTMLButtonElement) || event.altKey || event.metaKey) return;
    const to = neighbour(table, event.target, event.key);
    if (!to) return;
    event.preventDefault();
    to.focus();
  });
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));
search.addEventListener("input", filter);
only.addEventListener("change", filter);
narrowed.querySelector("button")?.addEventListener("click", () => {
  picked = null;
  filter();
  search.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  search.select();
  search.focus();
});

// A button that lists students narrows the table to them.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.students) return;
  picked = new Set(target.dataset.students.split(" ").map(Number));
  search.value = only.value = "";
  narrowed.children[0].textContent = `Only those who ${target.dataset.reason}.`;
  filter();
  target.closest("dialog")?.close();
  const problem = /** @type {HTMLElement} */ (target.closest("[data-problem]")).dataset.problem;
  const first = /** @type {HTMLTableRowElement} */ (matrix.querySelector("tbody tr:not([hidden])"));
  first.cells[Number(problem) + 1].querySelector("button")?.focus();
  document.getElementById("students")?.scrollIntoView();
});
