// SPDX-License-Identifier: GPL-2.0-only
// The toolbar: shows the selection as kmag options that can be added, edited and removed.

import { button, fill, html, onKeys, refill } from './dom.js';
import { change, currentState, go, only, selectionOf, without } from './state.js';
import { itemsOf, toggled } from './steps.js';

/** @import { State } from './state.js' */
/** @import { About, Option } from './types.js' */

const CONTEXTS = ['task', 'softirq', 'hardirq', 'nmi'];
/** The options that have buttons of their own, and so no chip. */
const SWITCHES = ['weight', 'context', 'inline', 'normalize'];

/** A small form for any option of the selection language. */
class OptionForm {
	element;
	#options;
	#select;
	#input = html('input', { 'type': 'text', 'aria-label': 'Value', 'spellcheck': 'false' });
	#help = html('p', { class: 'quiet' });

	/** @param {Option[]} options */
	constructor(options) {
		this.#options = options;
		this.#select = html('select', { 'aria-label': 'Option' },
			...options.map(({ name }) => html('option', { value: name }, `--${name}`)));
		this.element = html('div', { class: 'option-form', popover: 'auto' },
			html('div', {}, this.#select, this.#input, button({}, () => this.#apply(), 'Apply')),
			this.#help);
		this.#select.addEventListener('change', () => this.#describe());
		onKeys(this.#input, { Enter: () => this.#apply() });
	}

	/** @param {string} name */
	open(name) {
		this.#select.value = this.#options.some(option => option.name === name) ? name : 'filter';
		this.#describe();
		this.element.showPopover();
		(this.#input.disabled ? this.#select : this.#input).focus();
	}

	#describe() {
		const { name, value, help } = this.#options[this.#select.selectedIndex];

		this.#input.disabled = !value;
		this.#input.placeholder = value ?? '';
		this.#input.value = currentState()[name] ?? '';
		fill(this.#help, help);
	}

	#apply() {
		this.element.hidePopover();
		change({ [this.#select.value]: this.#input.disabled ? '' : this.#input.value.trim() || undefined });
	}
}

/**
 * The context buttons. A click selects one context; with Shift or Ctrl it toggles that one.
 * @param {State} state
 */
function contextButtons(state) {
	const chosen = itemsOf(state.context);

	return html('div', { 'class': 'segments', 'role': 'group', 'aria-label': 'Context' },
		button({ 'data-key': 'all', 'aria-pressed': String(!chosen.length) },
			() => change({ context: undefined }), 'all contexts'),
		...CONTEXTS.map(name => {
			const element = html('button',
				{ 'data-key': name, 'aria-pressed': String(chosen.includes(name)) }, name);

			element.addEventListener('click', ({ shiftKey, ctrlKey }) =>
				change({ context: shiftKey || ctrlKey ? toggled(state.context, name) : name }));
			return element;
		}));
}

/**
 * @param {State} state
 * @param {About} about
 */
function weightButtons(state, { weights }) {
	const chosen = state.weight ?? weights[0].value;

	return (weights.length > 1 || chosen !== weights[0].value) &&
		html('div', { 'class': 'segments', 'role': 'group', 'aria-label': 'Weight' },
			...weights.map(({ value, name }, i) => button(
				{ 'data-key': value, 'aria-pressed': String(value === chosen),
					'title': `Weigh by ${name} (w)` },
				() => change({ weight: i ? value : undefined }), name)));
}

/**
 * @param {State} state
 * @param {string} name of a flag
 * @param {string} label
 */
function toggleButton(state, name, label) {
	const on = state[name] !== undefined;

	return button({ 'data-key': name, 'aria-pressed': String(on) },
		() => change({ [name]: on ? undefined : '' }), label);
}

export class Toolbar {
	#element;
	#about;
	#form;

	/**
	 * @param {HTMLElement} element
	 * @param {About} about
	 */
	constructor(element, about) {
		this.#element = element;
		this.#about = about;
		this.#form = new OptionForm(about.options);
		element.after(this.#form.element);
	}

	/** @param {string} name */
	edit(name = 'filter') {
		this.#form.open(name);
	}

	nextWeight() {
		const values = this.#about.weights.map(({ value }, i) => i ? value : undefined);

		change({ weight: values[Math.max(values.indexOf(currentState().weight), 0) + 1] });
	}

	/**
	 * @param {string} name
	 * @param {string | undefined} value
	 */
	#chip(name, value) {
		const remove = () => {
			const rest = without(currentState(), [name]);

			go(rest.under || rest.above ? rest : without(rest, ['depth']));
		};
		const label = [html('span', { class: 'quiet' }, name), value && ` ${value}`];

		return html('span', { class: 'chip' },
			this.#about.options.some(option => option.name === name) ?
				button({ class: 'plain cut', title: 'Edit' }, () => this.edit(name), ...label) :
				html('span', { class: 'cut' }, ...label),
			button({ 'class': 'plain', 'aria-label': `Remove --${name}` }, remove, '✕'));
	}

	/** @param {State} state */
	update(state) {
		const options = { ...without(selectionOf(state), SWITCHES),
			...state.view === 'graph' && only(state, ['callers', 'callees']) };
		const chips = Object.entries(options).map(([name, value]) => this.#chip(name, value));

		refill(this.#element,
			weightButtons(state, this.#about),
			contextButtons(state),
			this.#about.hasFiles && toggleButton(state, 'inline', 'inlined'),
			this.#about.base && toggleButton(state, 'normalize', 'normalized'),
			...chips,
			button({ 'class': 'plain add', 'data-key': 'add', 'title': 'Add an option (o)' },
				() => this.edit(), '+ Select'),
			chips.length > 1 && button({ class: 'plain add' },
				() => go(only(state, ['view', ...SWITCHES])), 'Clear'));
	}
}
