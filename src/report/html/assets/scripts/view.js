// What the teacher is looking at. It lies in the browser's history, so that it survives a reload
// and Back closes the panel.

/**
 * @typedef {{kind: "cell", student: string, column: string}
 *   | {kind: "test", column: string, test: string}
 *   | {kind: "decisions"}} Subject
 * @typedef {{sort: {column: number, rises: boolean}, search: string, only: string,
 *   picked: {ids: string[], reason: string} | null, panel: Subject | null}} View
 */

/** @type {View} */
export const view = {
  sort: { column: 0, rises: true },
  search: "",
  only: "",
  picked: null,
  panel: null,
  ...history.state?.view,
};

/** @type {{keys: (keyof View)[], draw: () => void}[]} */
const drawings = [];

/**
 * Draws now, and again whenever one of these parts of the view changes.
 * @param {(keyof View)[]} keys
 * @param {() => void} draw
 */
export function drawView(keys, draw) {
  drawings.push({ keys, draw });
  draw();
}

/** @param {Partial<View>} change */
export function changeView(change) {
  Object.assign(view, change);
  // All panels share one entry, so that Back need not be pressed once for each that was open.
  const isPanelEntry = Boolean(history.state?.isPanelEntry);
  if (view.panel && !isPanelEntry) history.pushState({ view, isPanelEntry: true }, "");
  else history.replaceState({ view, isPanelEntry }, "");
  for (const { keys, draw } of drawings) if (keys.some((key) => key in change)) draw();
}

addEventListener("popstate", ({ state }) => changeView({ panel: state?.view.panel ?? null }));
