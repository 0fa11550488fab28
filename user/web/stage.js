// SPDX-License-Identifier: GPL-2.0-only
// The page's main area: fetches the current view's data, and shows the view or the error.

import { Line, ask, messageOf } from './ask.js';
import { button, byId, fill, html, refill } from './dom.js';
import { allNames } from './names.js';
import { noticesOf, retryButton, sentence } from './notices.js';
import { change, currentState, go, only, queryOf, without } from './state.js';

/** @import { Question } from './ask.js' */
/** @import { State } from './state.js' */
/** @import { About, Heading } from './types.js' */
/** @import { Shown, View } from './views.js' */

/**
 * @param {string} text
 * @param {State} state
 * @param {boolean} mayPass the request got no answer, and another try may get one
 * @returns {Shown}
 */
function nothing(text, state, mayPass) {
	const { under, above } = state;

	return { element: html('div', { class: 'nothing' }, html('p', { role: 'alert' }, sentence(text)),
		html('div', {},
			mayPass && retryButton(),
			button({}, () => history.back(), 'Go back'),
			!mayPass && under && above && button({}, () => change({ under: above, above: under }),
				`Try from ${above} to ${under}`),
			button({}, () => go(only(state, ['view'])), 'Select everything'))) };
}

export class Stage {
	/** @type {Shown | null} */
	shown = null;
	#element = byId('stage');
	#about;
	#line = new Line();
	#onShown;
	/** The shown query without callers, callees and hide. While it stays, so do pan and zoom. */
	#subject = '';

	/**
	 * @param {About & Heading} about
	 * @param {() => void} onShown
	 */
	constructor(about, onShown) {
		this.#about = about;
		this.#onShown = onShown;
		byId('cancel').addEventListener('click', () => this.cancel());
	}

	get busy() {
		return this.#element.ariaBusy === 'true';
	}

	cancel() {
		this.#fail('Cancelled. Draw fewer nodes, or select less.', true);
	}

	/**
	 * @param {string} text
	 * @param {boolean} mayPass
	 * @param {Heading} heading for the notices; those of the last view would be stale
	 */
	#fail(text, mayPass, heading = this.#about) {
		this.#line.drop();
		fill(byId('notices'), ...noticesOf(heading));
		this.#show(nothing(text, currentState(), mayPass), '');
	}

	/**
	 * @param {View} view
	 * @param {State} state
	 */
	async update(view, state) {
		/** @type {Question} */
		const question = view.question?.(state) ?? [`${view.id}.json`, view.options(state, this.#about)];
		const signal = this.#line.take([view.id, {}], question);
		const lack = view.lacks?.(this.#about);

		if (!signal) {
			if (!this.busy)
				this.shown?.update?.(state);
			return;
		}
		if (lack) {
			this.#fail(lack, false);
			return;
		}
		this.#element.ariaBusy = 'true';
		try {
			/** @type {[Heading, unknown]} */
			const [answer] = await Promise.all([ask(question, signal), allNames()]);

			signal.throwIfAborted();
			if (answer.error) {
				this.#fail(answer.error, false, answer);
				return;
			}
			fill(byId('notices'), ...noticesOf(answer));
			this.#show(view.show(answer, currentState(), this.#about),
				queryOf(without(question[1], ['callers', 'callees', 'hide'])));
		} catch (error) {
			if (!signal.aborted)
				this.#fail(messageOf(error), true);
		}
	}

	/**
	 * @param {Shown} shown
	 * @param {string} subject
	 */
	#show(shown, subject) {
		const anchor = subject === this.#subject && this.shown?.graph?.anchor();

		this.shown = shown;
		this.#subject = subject;
		refill(this.#element, shown.element);
		this.#element.ariaBusy = 'false';
		shown.update?.(currentState());
		this.#onShown();
		if (anchor)
			shown.graph?.show(anchor);
		// Give the view the keyboard focus, unless the user has put it elsewhere.
		const keyed = shown.element.querySelector('div[tabindex]');

		if (document.activeElement === document.body && keyed instanceof HTMLElement)
			keyed.focus({ preventScroll: true });
	}
}
