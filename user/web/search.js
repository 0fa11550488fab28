// SPDX-License-Identifier: GPL-2.0-only
// The search field, with its list of matches.

import { fill, html, onKeys } from './dom.js';
import { abbreviated, grouped } from './format.js';
import { fuzzyMatches } from './fuzzy.js';
import { sentence } from './notices.js';

/** @import { Match } from './fuzzy.js' */
/** @import { Func } from './types.js' */

const MATCHES_LISTED = 12;
const SEARCH_PROMPT = 'Find a function';

/**
 * @param {Match} match
 * @param {number} index
 */
function matchItem({ fn, letters }, index) {
	const name = fn.name.split('').map((letter, i) =>
		letters.includes(i) ? html('b', {}, letter) : letter);

	return html('li', { role: 'option', id: `match${index}` },
		html('code', {}, ...name),
		html('span', { class: 'quiet cut' }, fn.file),
		html('span', { class: 'quiet' },
			fn.inlined ? 'inlined' : fn.calls ? `${abbreviated(fn.calls)}×` : ''));
}

export class Search {
	#input = html('input', {
		'type': 'text',
		'role': 'combobox',
		'aria-label': SEARCH_PROMPT,
		'aria-controls': 'matches',
		'aria-expanded': 'false',
		'placeholder': SEARCH_PROMPT,
		'autocomplete': 'off',
		'spellcheck': 'false',
	});
	#list = html('ul', { id: 'matches', role: 'listbox', hidden: true });
	element = html('div', { class: 'search' }, this.#input, html('kbd', {}, '/'), this.#list);
	/** @type {Func[] | string} the functions, or why they are not here */
	#functions = 'Loading the names…';
	#noMatch;
	/** @type {Match[]} */
	#matches = [];
	#current = 0;
	#usualPick;
	#pick;

	/**
	 * @param {() => Promise<Func[]>} load is called whenever the field gets the focus
	 * @param {(fn: Func) => void} pick
	 * @param {string} noMatch what it means if nothing is found
	 */
	constructor(load, pick, noMatch) {
		this.#pick = this.#usualPick = pick;
		this.#noMatch = noMatch;
		this.#input.addEventListener('focus', async () => {
			this.#functions = await load().catch(error => sentence(error.message));
			this.#update();
		});
		this.#input.addEventListener('input', () => this.#update());
		this.#input.addEventListener('blur', () => this.#close());
		// A click on the list must not blur the field, which would close the list.
		this.#list.addEventListener('mousedown', event => event.preventDefault());
		onKeys(this.#input, {
			ArrowDown: () => this.#move(1),
			ArrowUp: () => this.#move(-1),
			Enter: () => this.#choose(this.#current),
			Escape: () => this.#input.blur(),
		});
	}

	/**
	 * @param {string} prompt
	 * @param {(fn: Func) => void} pick replaces the usual handler until the search closes
	 */
	open(prompt = SEARCH_PROMPT, pick = this.#usualPick) {
		this.#input.focus();
		this.#input.placeholder = prompt;
		this.#pick = pick;
	}

	#close() {
		this.#input.value = '';
		this.#input.placeholder = SEARCH_PROMPT;
		this.#pick = this.#usualPick;
		this.#update();
	}

	/** @param {number} nrMatches */
	#remark(nrMatches) {
		if (typeof this.#functions === 'string')
			return this.#functions;
		if (nrMatches > MATCHES_LISTED)
			return `and ${grouped(nrMatches - MATCHES_LISTED)} more`;
		return nrMatches ? null : this.#noMatch;
	}

	#update() {
		const all = fuzzyMatches(typeof this.#functions === 'string' ? [] : this.#functions,
			this.#input.value);
		const remark = this.#remark(all.length);

		this.#matches = all.slice(0, MATCHES_LISTED);
		fill(this.#list, ...this.#matches.map((match, i) => {
			const item = matchItem(match, i);

			item.addEventListener('click', () => this.#choose(i));
			return item;
		}), remark && html('li', { class: 'quiet', role: 'presentation' }, remark));
		this.#list.hidden = !this.#input.value;
		this.#input.ariaExpanded = String(!this.#list.hidden);
		this.#current = 0;
		this.#move(0);
	}

	/** @param {number} by */
	#move(by) {
		const nr = this.#matches.length || 1;

		this.#current = (this.#current + by + nr) % nr;
		this.#list.querySelectorAll('[role=option]').forEach((item, i) => {
			item.ariaSelected = String(i === this.#current);
		});
		this.#input.setAttribute('aria-activedescendant', `match${this.#current}`);
	}

	/** @param {number} index */
	#choose(index) {
		const match = this.#matches.at(index);
		const pick = this.#pick;

		if (!match)
			return;
		this.#input.blur();
		pick(match.fn);
	}
}
