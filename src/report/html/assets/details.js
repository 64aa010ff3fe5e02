// The panel that opens on a student's cell or on a test. Text enters it only as text nodes.

/**
 * @typedef {{name: string, visible: boolean, millis: number, kib: number, input: string,
 *   answer: string, command: string, hint: string}} Test
 * @typedef {[verdict: string, tenthsOfMillis: number, kib: number, note: number]} Run
 * @typedef {[side: string, number: number, parts: string[]]} DiffLine
 * @typedef {{message: string, credit?: string, retried?: string, diff?: DiffLine[],
 *   transcript?: string, stderr?: string, hints?: string[]}} Note
 * @typedef {{name: string, text: string, is_cut: boolean}} Source
 * @typedef {{path: string, late: boolean, language: string | null, timeFactor: number,
 *   sources: Source[], groups: [name: string, verdict: string, score: string][],
 *   runs: Run[]}} Attempt
 * @typedef {{status: string, score: string, message: string, attempt: Attempt | null}} Cell
 * @typedef {{meanings: Record<string, string>, problems: {name: string, tests: Test[]}[],
 *   students: {name: string, id: string, cells: Cell[]}[], notes: Note[]}} Data
 * @typedef {Node | string | false | null | undefined} Child
 */

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("details"));
const title = /** @type {HTMLElement} */ (document.getElementById("details-title"));
const body = /** @type {HTMLElement} */ (document.getElementById("details-body"));
const previous = /** @type {HTMLButtonElement} */ (document.getElementById("previous"));
const next = /** @type {HTMLButtonElement} */ (document.getElementById("next"));
const SHOWN_OUTCOMES = 6;

/** @type {Data | undefined} */
let parsed;
/** The cell of the matrix that the panel shows. @type {HTMLTableCellElement | null} */
let current = null;

/** Read on first use, so that a large class opens at once. @returns {Data} */
function data() {
  return (parsed ??= JSON.parse(document.getElementById("data")?.textContent ?? ""));
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} classes
 * @param {Child[]} children
 */
function make(name, classes, ...children) {
  const element = document.createElement(name);
  element.className = classes;
  for (const child of present(children)) element.append(child);
  return element;
}

/** @param {number} millis */
function showTime(millis) {
  if (millis >= 999.5) return `${Number((millis / 1000).toFixed(2))} s`;
  return `${Number(millis.toFixed(millis < 100 ? 1 : 0))} ms`;
}

/** @param {number} kib */
function showSize(kib) {
  return kib < 1024 ? `${kib} KiB` : `${Number((kib / 1024).toFixed(1))} MiB`;
}

/** @param {string} verdict */
function tag(verdict, text = verdict) {
  const element = make("span", `tag ${verdict}`, text);
  element.title = data().meanings[verdict] ?? "";
  return element;
}

/**
 * @param {string} caption
 * @param {string | undefined} text
 */
function quoted(caption, text) {
  return text && make("figure", "", make("figcaption", "", caption), make("pre", "", text));
}

/** @param {Test} test */
function testFiles(test) {
  const files = make("div", "pair", quoted("Input", test.input), quoted("Answer", test.answer));
  return make("div", "", quoted("Command", test.command), files, quoted("Your hint", test.hint));
}

/** @param {DiffLine} line */
function diffLine([side, number, parts]) {
  const text = make("code", "", ...parts.map((part, at) => (at % 2 ? make("mark", "", part) : part)));
  return make("div", side, make("span", "", side), make("span", "", String(number)), text);
}

/** @param {Note} note */
function explanation(note) {
  return [
    note.message && make("p", "", note.message),
    note.credit && make("p", "", `The checker gave ${note.credit}.`),
    note.diff && make("div", "diff", ...note.diff.map(diffLine)),
    quoted("Dialogue", note.transcript),
    quoted("Standard error", note.stderr),
    ...(note.hints ?? []).map((hint) => make("p", "", make("b", "", "Hint: "), hint)),
    note.retried && make("p", "dim", `It was run again, alone: ${note.retried}.`),
  ];
}

/**
 * One test of a hand-in, which unfolds if there is more to say.
 * @param {Test} test
 * @param {Run} run
 * @param {number} timeFactor
 */
function runRow(test, [verdict, tenths, kib, note], timeFactor) {
  const limit = test.millis * timeFactor;
  const gauge = make("span", "gauge");
  gauge.style.setProperty("--fill", `${Math.min(100, (tenths * 10) / limit)}%`);
  gauge.title = `of the time limit, ${showTime(limit)}`;
  const usage = [gauge, make("span", "", showTime(tenths / 10)), make("span", "", showSize(kib))];
  const name = make("span", "", test.name, test.visible && make("small", "", " visible"));
  const columns = [name, tag(verdict), ...(verdict === "SKIP" ? [] : usage)];
  const why = present(explanation(data().notes[note]));
  if (why.length === 0) return make("div", "run", ...columns);
  const more = make("div", "why", ...why, testFiles(test));
  return make("details", "", make("summary", "run", ...columns), more);
}

/** @param {Source} source */
function listing({ name, text, is_cut: isCut }) {
  const lines = make("pre", "source");
  for (const line of text.split("\n")) lines.append(make("span", "", line), "\n");
  return [make("h3", "", name, isCut && make("span", "dim", " (its beginning)")), lines];
}

/**
 * @param {Attempt} attempt
 * @param {Test[]} tests
 */
function results({ groups, runs, timeFactor }, tests) {
  const rows = runs.map((run, at) => runRow(tests[at], run, timeFactor));
  const failed = rows.filter((_, at) => !["AC", "SKIP"].includes(runs[at][0]));
  const others = rows.filter((row) => !failed.includes(row));
  failed[0]?.setAttribute("open", "");
  const passed = runs.filter(([verdict]) => verdict === "AC").length;
  const skipped = others.length - passed;
  const rest = make("summary", "", `${passed} passed`, skipped > 0 && `, ${skipped} skipped`);
  const folded = make("details", "", rest, ...others);
  // Many passed tests would push the source out of sight.
  folded.open = others.length <= 10;
  const groupRows = groups.map(([name, verdict, score]) =>
    make("div", "run group", make("span", "", name), tag(verdict), make("span", "", score)),
  );
  return [
    ...(groups.length > 0 ? [make("h3", "", "Groups"), make("div", "", ...groupRows)] : []),
    runs.length > 0 && make("h3", "", "Tests"),
    failed.length > 0 && make("div", "", ...failed),
    others.length > 0 && folded,
  ];
}

/**
 * @param {Child[]} heading
 * @param {Child[]} content
 */
function open(heading, content) {
  title.replaceChildren(...present(heading));
  body.replaceChildren(...present(content));
  previous.hidden = next.hidden = !current;
  previous.disabled = !beside(-1);
  next.disabled = !beside(1);
  if (!dialog.open) dialog.showModal();
  body.scrollTop = 0;
  if (document.activeElement?.matches("body, :disabled")) body.focus();
}

/** The same problem of the student above or below, as the matrix now stands. @param {number} step */
function beside(step) {
  if (!current) return undefined;
  const column = [...document.querySelectorAll(
    `#matrix tbody tr:not([hidden]) > :nth-child(${current.cellIndex + 1})`,
  )];
  return /** @type {HTMLTableCellElement | undefined} */ (column[column.indexOf(current) + step]);
}

/** @param {HTMLTableCellElement | undefined} cell */
function showCell(cell) {
  if (!cell) return;
  current = cell;
  const student = data().students[Number(cell.parentElement?.dataset.student)];
  const problem = data().problems[cell.cellIndex - 1];
  const { status, score, message, attempt } = student.cells[cell.cellIndex - 1];
  const standing = status === "MISSING" ? "Not handed in" : "Needs attention";
  const id = student.id !== student.name && `id ${student.id}`;
  open([make("bdi", "", student.name), make("span", "dim", ` · ${problem.name}`)], [
    make("p", "", make("span", "figure", score), " ", tag(status, data().meanings[status] ?? standing),
      " ", attempt?.late && tag("late")),
    make("p", "dim", present([id, attempt?.path, attempt?.language]).join(" · ")),
    attempt ? quoted(status === "CE" ? "Compiler output" : "Message", message) : make("p", "", message),
    ...(attempt ? [...results(attempt, problem.tests), ...attempt.sources.flatMap(listing)] : []),
  ]);
}

/**
 * A button that narrows the matrix to these students.
 * @param {number[]} students
 * @param {number} problem
 * @param {string} reason
 */
function picker(students, problem, reason) {
  const button = make("button", "link", `${students.length} student${students.length > 1 ? "s" : ""}`);
  Object.assign(button.dataset, { students: students.join(" "), problem, reason });
  return button;
}

/**
 * A test, and the ways in which it is failed. Many who agree on one output point to a wrong answer.
 * @param {number} problem
 * @param {number} place
 */
function showTest(problem, place) {
  current = null;
  const { name, tests } = data().problems[problem];
  const test = tests[place];
  /** @type {Map<string, {verdict: string, note: Note, students: number[]}>} */
  const outcomes = new Map();
  let passed = 0;
  data().students.forEach(({ cells }, student) => {
    const [verdict, , , at] = cells[problem].attempt?.runs[place] ?? ["SKIP", 0, 0, 0];
    if (verdict === "AC") passed += 1;
    if (["AC", "SKIP", "JE"].includes(verdict)) return;
    const note = data().notes[at];
    // The messages of runs over a limit differ only in their figures.
    const key = verdict.endsWith("LE") ? verdict : verdict + note.message;
    const outcome = outcomes.get(key) ?? { verdict, note, students: [] };
    if (note.diff) outcome.note = note;
    outcome.students.push(student);
    outcomes.set(key, outcome);
  });
  const ranked = [...outcomes.values()].sort((a, b) => b.students.length - a.students.length);
  const failing = ranked.flatMap(({ students }) => students);
  const reason = `fail ${test.name} of ${name}`;
  const seen = test.visible ? "visible in feedback" : `hidden in feedback, as Test ${place + 1}`;
  open([test.name, make("span", "dim", ` · ${name}`)], [
    make("p", "", make("span", "figure", `${passed} of ${passed + failing.length} pass`),
      ...(failing.length > 0 ? [" · failed by ", picker(failing, problem, reason)] : [])),
    make("p", "dim", `${showTime(test.millis)} · ${showSize(test.kib)} · ${seen}`),
    testFiles(test),
    ...ranked.slice(0, SHOWN_OUTCOMES).flatMap(({ verdict, note, students }) => [
      make("h3", "", picker(students, problem, `${reason} in the same way`), " ",
        tag(verdict, data().meanings[verdict])),
      ...explanation(note),
    ]),
    ranked.length > SHOWN_OUTCOMES &&
      make("p", "dim", `Rarer ways to fail it: ${ranked.length - SHOWN_OUTCOMES}.`),
  ]);
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.test) {
    const problem = /** @type {HTMLElement} */ (button.closest("[data-problem]")).dataset.problem;
    showTest(Number(problem), Number(button.dataset.test));
  } else if (button?.matches("#matrix td button")) {
    showCell(/** @type {HTMLTableCellElement} */ (button.parentElement));
  }
});

previous.addEventListener("click", () => showCell(beside(-1)));
next.addEventListener("click", () => showCell(beside(1)));
document.getElementById("close")?.addEventListener("click", () => dialog.close());
// The panel's children fill it, so only a press on the backdrop lands on the dialog itself.
dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener("close", () => current?.querySelector("button")?.focus());
dialog.addEventListener("keydown", ({ key, target, altKey, shiftKey }) => {
  // In a listing, these keys scroll.
  if (altKey || shiftKey || target instanceof HTMLPreElement) return;
  if (key === "ArrowLeft") showCell(beside(-1));
  if (key === "ArrowRight") showCell(beside(1));
});
