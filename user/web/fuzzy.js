// SPDX-License-Identifier: GPL-2.0-only
// Fuzzy search: a name matches if it holds the typed letters in order, with anything between.

/** @import { Func } from './types.js' */
/** @typedef {{fn: Func, score: number, letters: number[]}} Match */

/**
 * @param {string} name
 * @param {number} at
 */
function startsWord(name, at) {
	return at === 0 || name[at - 1] === '_';
}

/**
 * @param {string} name
 * @param {string} wanted
 * @param {boolean} byWords prefer a later occurrence of a letter if it starts a word
 */
function scattered(name, wanted, byWords) {
	const letters = [];
	let from = 0;

	for (const letter of wanted) {
		let at = name.indexOf(letter, from);

		if (byWords && at > from && !startsWord(name, at))
			at = name.indexOf(`_${letter}`, from) + 1 || at;
		if (at < 0)
			return null;
		letters.push(at);
		from = at + 1;
	}
	return letters;
}

/**
 * Scores a match; lower is better. A gap that ends in the middle of a word costs most.
 * @param {string} name
 * @param {number[]} letters
 */
function costOf(name, letters) {
	let cost = (name.length - letters.length) / 8;

	letters.forEach((at, i) => {
		if (at !== (i ? letters[i - 1] + 1 : 0))
			cost += startsWord(name, at) ? 1.5 : 4;
	});
	return cost;
}

/**
 * @param {Func} fn
 * @param {string} wanted
 * @returns {Match | null}
 */
function matchOf(fn, wanted) {
	const name = fn.name.toLowerCase();
	const start = name.indexOf(wanted);
	const letters = start >= 0 ? [...wanted].map((_, i) => start + i) :
		scattered(name, wanted, true) ?? scattered(name, wanted, false);

	if (!letters)
		return null;
	// An exact match comes first. Among similar matches, prefer the function with more calls.
	const bonus = name === wanted ? 100 : Math.log10(1 + fn.calls + fn.before) / 10;

	return { fn, letters, score: costOf(name, letters) - bonus };
}

/**
 * Returns the functions that match the text, best first.
 * @param {Func[]} functions
 * @param {string} text
 */
export function fuzzyMatches(functions, text) {
	const wanted = text.toLowerCase().replace(/\s/g, '');

	return functions.flatMap(fn => (wanted && matchOf(fn, wanted)) || [])
		.sort((a, b) => a.score - b.score || b.fn.calls - a.fn.calls);
}
