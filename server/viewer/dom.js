// Typed access to the page's elements.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new TypeError(`#${id} is not an ${type.name}`);
  return element;
}

/**
 * Strings among `children` become text nodes, so text from the server is never parsed as HTML.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text untouched, so that a selection of it survives and it is not announced again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = getElement(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}
