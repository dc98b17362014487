// Draws descriptions of elements into the page, changing only what differs, so
// that focus, selection and typed text outlive every event. A string only ever
// becomes a text node or an attribute's value.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Props */
/** @typedef {{tag: string, props: Props, children: Child[]}} Shape */
/** @typedef {Shape | string | number | false | null | undefined | {readonly [index: number]: Child, length: number}} Child */

const svgTags = new Set(["svg", "path", "line", "rect"]);
/** @type {WeakMap<Node, {key: string, props: Props}>} */
const drawn = new WeakMap();
let draw = () => {};
let due = false;

/**
 * Describes an element. `key` tells it from its siblings when they come and go.
 * `disabled` becomes aria-disabled, which unlike the attribute keeps the focus.
 * @param {string} name A tag, then any classes: "div.card.wide".
 * @param {Props} [props]
 * @param {...Child} children
 * @returns {Shape}
 */
export function h(name, props = {}, ...children) {
  const [tag = "div", ...classes] = name.split(".");
  const { disabled, ...rest } = props;
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...rest, class: all || null, "aria-disabled": disabled ? "true" : null }, children };
}

/** @param {Element} root @param {() => Child} view */
export function mount(root, view) {
  draw = () => {
    const focused = document.activeElement;
    const around = focused?.closest("#view") && ancestors(focused);
    patchChildren(root, [view()]);
    if (around && !focused?.isConnected) keepFocusNear(around);
  };
  draw();
}

/** @param {Element} element @returns {Element[]} */
const ancestors = ({ parentElement }) => (parentElement ? [parentElement, ...ancestors(parentElement)] : []);

/** A control that leaves the page hands the focus to the nearest one that stays. @param {Element[]} around */
function keepFocusNear(around) {
  const nearest = around.map((each) => each.isConnected && each.querySelector("button, summary")).find(Boolean);
  if (nearest instanceof HTMLElement) nearest.focus({ preventScroll: true });
}

/** Draws soon. Unlike an animation frame, this also happens in a hidden tab. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}

/** Moves the focus once the next drawing has been made. @param {string} selector */
export function focusSoon(selector) {
  redraw();
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus());
}

/** Like focusSoon, but it takes the focus from nothing that the producer is using. @param {string} selector */
export function catchFocus(selector) {
  if (!document.activeElement?.matches("input, select, .dialog, .dialog *")) focusSoon(selector);
}

/**
 * A child's place counts empty siblings too, so one that appears displaces nobody.
 * @param {Child[]} children @param {string} path
 * @returns {Array<[string, Shape | string]>}
 */
function keyed(children, path) {
  return children.flatMap((child, index) => {
    if (child === null || child === undefined || child === false || child === "") return [];
    if (typeof child !== "object") return [[`${path}${index}`, String(child)]];
    if (!("tag" in child)) return keyed(Array.from(child), `${path}${index}/`);
    return [[`${path}${child.props.key ?? index}:${child.tag}`, child]];
  });
}

/** @param {Element} parent @param {Child[]} children */
function patchChildren(parent, children) {
  const wanted = new Map(keyed(children, ""));
  /** @type {Map<string, Node>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child);
    if (typeof child !== "string") patchElement(/** @type {Element} */ (node), child);
    else if (node.textContent !== child) node.textContent = child;
    drawn.set(node, { key, props: typeof child === "string" ? {} : child.props });
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Shape | string} child @returns {Node} */
function create(child) {
  if (typeof child === "string") return document.createTextNode("");
  return svgTags.has(child.tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", child.tag)
    : document.createElement(child.tag);
}

/** @param {Element} element @param {Shape} shape */
function patchElement(element, { props, children }) {
  const before = drawn.get(element)?.props ?? {};
  patchChildren(element, children);
  for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
    const value = props[name];
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), dispatch);
    } else if ((name === "value" || name === "checked") && element.matches("input, select")) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (name !== "key" && value !== before[name]) {
      if (value === null || value === undefined || value === false) element.removeAttribute(name);
      else element.setAttribute(name, value === true ? "" : String(value));
    }
  }
}

/** @param {Event} event */
function dispatch(event) {
  const props = drawn.get(/** @type {Node} */ (event.currentTarget))?.props ?? {};
  const handler = props[`on${event.type}`];
  if (event.type === "submit") event.preventDefault();
  if (props["aria-disabled"] || typeof handler !== "function") return;
  handler(event);
  redraw();
}
