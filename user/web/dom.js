// SPDX-License-Identifier: GPL-2.0-only
// DOM helpers. They never parse markup, so text from a recording cannot inject HTML.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const SVG_NS = 'http://www.w3.org/2000/svg';
const HTML_NS = 'http://www.w3.org/1999/xhtml';

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes "--name" sets a CSS variable; false and null set nothing
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
	for (const [name, value] of Object.entries(attributes)) {
		if (value === false || value === null || value === undefined)
			continue;
		if (name.startsWith('--'))
			element.style.setProperty(name, String(value));
		else
			element.setAttribute(name, value === true ? '' : String(value));
	}
	return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children replace the element's children; false and null are skipped
 */
export function fill(element, ...children) {
	element.replaceChildren(...children.filter(child => typeof child === 'string' ||
		child instanceof Node));
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
	const element = document.createElementNS(HTML_NS, tag);

	return furnish(/** @type {HTMLElementTagNameMap[T]} */ (element), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
	return furnish(document.createElementNS(SVG_NS, tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
	const element = html('button', { type: 'button', ...attributes }, ...children);

	element.addEventListener('click', action);
	return element;
}

/**
 * @param {string} label
 * @param {string[]} values
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function menu(label, values, current, choose) {
	const select = html('select', { 'data-key': label }, ...[...new Set([...values, current])].map(
		value => html('option', { selected: value === current }, value)));

	select.addEventListener('change', () => choose(select.value));
	return html('label', { class: 'menu' }, label, select);
}

/** A field whose text is a value of the page's state. */
export class TextField {
	element;

	/**
	 * @param {string} label
	 * @param {(text: string | undefined) => void} enter
	 */
	constructor(label, enter) {
		this.element = html('input', { 'type': 'search', 'placeholder': `${label}…`, 'aria-label': label,
			'data-key': label, 'spellcheck': 'false' });
		this.element.addEventListener('input', () => enter(this.element.value.trim() || undefined));
	}

	/** Leaves the field alone if it has this text, so that the caret and a typed blank stay. */
	show(text = '') {
		if (this.element.value.trim() !== text)
			this.element.value = text;
	}
}

/**
 * As fill(), but the keyboard's focus passes to the new element with the same data-key.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
	const active = document.activeElement;
	const key = element.contains(active) && active?.getAttribute('data-key');

	fill(element, ...children);
	for (const heir of element.querySelectorAll('[data-key]'))
		if (heir.getAttribute('data-key') === key && heir instanceof HTMLElement)
			heir.focus();
}

/** @param {string} id */
export function byId(id) {
	const element = document.getElementById(id);

	if (!element)
		throw new Error(`there is no #${id}`);
	return element;
}

/**
 * Is the key press meant for an input field or a browser shortcut, rather than for the page?
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
	return event.ctrlKey || event.metaKey || event.altKey ||
		event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
}

/**
 * @param {Element | Document} target
 * @param {Record<string, (event: KeyboardEvent) => void>} actions handlers, by KeyboardEvent.key
 */
export function onKeys(target, actions) {
	target.addEventListener('keydown', event => {
		if (!(event instanceof KeyboardEvent) || event.defaultPrevented ||
		    !Object.hasOwn(actions, event.key) || (isTyping(event) && event.target !== target))
			return;
		event.preventDefault();
		actions[event.key](event);
	});
}
