// Moves through the page's tables by arrow keys.

const PAGE_ROWS = 10;

/**
 * A table is one stop for Tab: the button that was last used.
 * @param {Element} table
 * @param {HTMLElement} button
 */
export function makeTabStop(table, button) {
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
