// SPDX-License-Identifier: GPL-2.0-only
// Finds functions by a glob, or by some letters of their name in order, with anything between.

/** @import { Func } from './types.js' */
/** @typedef {{fn: Func, score: number, letters: number[]}} Match */

// What a match costs. People abbreviate a name by leaving out letters of its words, seldom by
// leaving out a word, and hardly ever by starting in the middle of one.
const LETTER_LEFT_OUT = 0.25;
const GAP_IN_WORD = 0.2;
const WORD_LEFT_OUT = 1;
const START_IN_WORD = 3;

/**
 * The cost of matching the letter at "to" next after that at "from", which may be -1.
 * @param {string} name
 * @param {number} from
 * @param {number} to
 */
function stepCost(name, from, to) {
	if (to === from + 1)
		return 0;
	const startsWord = name[to - 1] === '_' || name[to] === '_';
	const gap = name.slice(Math.max(from, 0), to + 1);
	const words = gap.match(/_+[^_]*/g)?.length ?? 0;

	if (from >= 0 && !words)
		return GAP_IN_WORD;
	return (from < 0 ? 1 : words - 1) * WORD_LEFT_OUT + (startsWord ? 0 : START_IN_WORD);
}

/**
 * Returns the cheapest way to find the wanted letters in the name, if there is one.
 * @param {string} name
 * @param {string} wanted
 * @returns {{cost: number, letters: number[]} | undefined}
 */
function cheapestLetters(name, wanted) {
	const cheapest = (/** @type {typeof ways} */ some) => some.sort((a, b) => a.cost - b.cost)[0];
	/** @type {{cost: number, letters: number[]}[]} one for each place of the last letter so far */
	let ways = [{ cost: (name.length - wanted.length) * LETTER_LEFT_OUT, letters: [] }];

	for (let i = 0; i < wanted.length && ways.length; i++) {
		const longer = [];

		for (let at = name.indexOf(wanted[i]); at >= 0; at = name.indexOf(wanted[i], at + 1))
			longer.push(cheapest(ways.flatMap(({ cost, letters }) => {
				const last = letters.at(-1) ?? -1;

				return last >= at ? [] :
					{ cost: cost + stepCost(name, last, at), letters: [...letters, at] };
			})));
		ways = longer.filter(Boolean);
	}
	return cheapest(ways);
}

/**
 * Among similar matches, the function with more calls comes first.
 * @param {Func} fn
 */
function callsBonus(fn) {
	return Math.log10(1 + fn.calls + fn.before) / 30;
}

/**
 * @param {Func[]} functions
 * @param {string} wanted
 * @returns {Match[]}
 */
function letterMatches(functions, wanted) {
	return functions.flatMap(fn => {
		const name = fn.name.toLowerCase();
		const found = cheapestLetters(name, wanted);

		return found ? { fn, letters: found.letters,
			score: (name === wanted ? -100 : found.cost) - callsBonus(fn) } : [];
	});
}

/**
 * @param {Func[]} functions
 * @param {string} glob
 * @returns {Match[]}
 */
function globMatches(functions, glob) {
	const pattern = new RegExp(`^${glob.replace(/\*+/g, '*').replace(/\[!?\^?\w[\w-]*\]|\W/g, part =>
		part === '*' ? '.*' : part === '?' ? '.' : part.length === 1 ? `\\${part}` : classOf(part))}$`);

	return functions.filter(fn => pattern.test(fn.name.toLowerCase()))
		.map(fn => ({ fn, letters: [], score: -callsBonus(fn) }));
}

/** @param {string} brackets of a glob; a range that runs backwards matches nothing */
function classOf(brackets) {
	return brackets.replace('[!', '[^').replace(/(\w)-(\w)|-/g, (range, from, to) => from <= to ? range : '');
}

/**
 * Takes the name out of a call, a prototype or a line of a backtrace: "f()", "int f(void)",
 * "? f.isra.0+0x1c/0x90 [module]".
 * @param {string} text
 */
function bareName(text) {
	return /([\w$]+)(\.[\w.]+|\s*\(|\+0x|\s+\[|[;,:]$)/.exec(text)?.[1] ?? text.replace(/\s/g, '');
}

/**
 * Returns the functions that match the text, best first.
 * @param {Func[]} functions
 * @param {string} text
 */
export function fuzzyMatches(functions, text) {
	const wanted = text.trim().toLowerCase();
	const searches = [
		() => letterMatches(functions, wanted),
		() => /[*?[]/.test(wanted) ? globMatches(functions, wanted) : [],
		() => letterMatches(functions, bareName(wanted)),
	];

	for (const search of wanted ? searches : []) {
		const matches = search();

		if (matches.length)
			return matches.sort((a, b) => a.score - b.score);
	}
	return [];
}
