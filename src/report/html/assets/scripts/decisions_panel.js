// What the panel says of the decisions that no grading has applied yet.

import { placeOf } from "./data.js";
import { decide, discard, pending, setAside } from "./decisions.js";
import { linkButton, make } from "./dom.js";
import { afterSaving } from "./overrides_file.js";

/** @import { Decision } from "./decisions.js" */
/** @import { Child } from "./dom.js" */

/**
 * @param {Decision} decision
 * @param {Child[]} actions
 */
function decisionRow({ column, lines }, ...actions) {
  const student = lines[0][1];
  const place = placeOf(student, column);
  const where = make(place ? "button" : "span", place ? "link" : "", place?.student.name ?? student, column && ` · ${column}`);
  if (place) Object.assign(where.dataset, { student, column });
  const said = lines.map(([verb, , ...rest]) => make("p", "", make("b", "", verb), " ", rest.slice(column ? 1 : 0).join(" · ")));
  return make("li", "", where, make("div", "", ...said), make("span", "actions", ...actions));
}

export function decisionsPanel() {
  const current = pending().map((it) =>
    decisionRow(it, it.isSaved && make("span", "dim", "saved"), linkButton("Undo", () => decide(it, []))),
  );
  const outdated = setAside().map((it) => {
    const mayBeKept = it.kind !== "choice" && placeOf(it.student, it.column);
    const keep = mayBeKept && linkButton("Keep", () => decide(it, it.lines));
    return decisionRow(it, keep, linkButton("Discard", () => discard(it)));
  });
  return {
    heading: ["Your decisions"],
    content: [
      make("p", "", `Save them. ${afterSaving()}`),
      make("p", "dim", "The saved file has the earlier lines as of the last grading. If you have edited them since, grade first."),
      current.length > 0 ? make("ul", "decisions", ...current) : make("p", "dim", "There are none to apply."),
      ...(outdated.length === 0 ? [] : [
        make("h3", "", "Set aside"),
        make("p", "", "The files or the marks have changed since you made these, so they are not saved."),
        make("ul", "decisions", ...outdated),
      ]),
    ],
  };
}
