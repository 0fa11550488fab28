// SPDX-License-Identifier: GPL-2.0-only
// Questions to the server.

import { queryOf } from './state.js';

/** @import { State } from './state.js' */
/** @import { Heading } from './types.js' */
/** @typedef {[name: string, options: State]} Question */

const KEPT_ANSWERS = 24;

/**
 * The latest last, so that Back needs no layout.
 * @type {Map<string, unknown>}
 */
const answers = new Map();

/** @param {Question} question */
export function urlOf([name, options]) {
	return `ask/${name}?${queryOf(options)}`;
}

/**
 * @param {Question} question
 * @param {AbortSignal} [signal] on which the server drops the work too
 */
async function request(question, signal) {
	const response = await fetch(urlOf(question), { signal }).catch(error => {
		throw signal?.aborted ? error :
			new Error('the server does not answer; is kmag explore still running?');
	});

	if (!response.ok)
		throw new Error((await response.text()).trim());
	return response;
}

/**
 * @template T
 * @param {Question} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<T & Heading>}
 */
export async function ask(question, signal) {
	const url = urlOf(question);
	const answer = answers.get(url) ?? await (await request(question, signal)).json();

	answers.delete(url);
	answers.set(url, answer);
	for (const old of [...answers.keys()].slice(0, -KEPT_ANSWERS))
		answers.delete(old);
	signal?.throwIfAborted();
	return answer;
}

/** @param {Question} question */
export async function askForFile(question) {
	return (await request(question)).blob();
}

/** @param {unknown} error */
export function messageOf(error) {
	return error instanceof Error ? error.message : String(error);
}

/** One question at a time: a new one cancels the one before. */
export class Line {
	#controller = new AbortController();
	#key = '';

	/**
	 * Returns null if that is what was asked last.
	 * @param {Question[]} questions
	 */
	take(...questions) {
		const key = questions.map(urlOf).join(' ');

		if (key === this.#key)
			return null;
		this.drop();
		this.#key = key;
		return this.#controller.signal;
	}

	drop() {
		this.#controller.abort();
		this.#controller = new AbortController();
		this.#key = '';
	}
}
