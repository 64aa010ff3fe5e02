// Makes and finds elements. Text enters the page only as text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
export function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(name, classes, ...children) {
  const element = document.createElement(name);
  element.className = classes;
  for (const child of present(children)) element.append(child);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function linkButton(text, action) {
  const button = make("button", "link", text);
  button.addEventListener("click", action);
  return button;
}

/**
 * An element that the page always has.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function allOf(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Also for elements that are added later.
 * @param {string} selector
 * @param {(element: HTMLElement) => void} action
 */
export function onClick(selector, action) {
  document.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element instanceof HTMLElement) action(element);
  });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
