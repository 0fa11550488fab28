// SPDX-License-Identifier: GPL-2.0-only
// Types of the JSON from user/render/html/page-data.c and user/explore/api.c. There is no code here.

/**
 * @typedef {object} Heading
 * @property {string} title
 * @property {string} weight what every count is in, such as "calls", "samples" or "time"
 * @property {string} unit after a number, in the singular
 * @property {boolean} isTime the counts are nanoseconds
 * @property {string} superlative as in "the most-called"
 * @property {string | null} goal the value of --above
 * @property {boolean} isDiff
 * @property {string[]} alerts warnings about lost data
 * @property {string[]} remarks
 * @property {string} [error] why the answer has no data
 */

/**
 * @typedef {object} About
 * @property {string} path
 * @property {string | null} base
 * @property {string[]} words options to repeat in every command that the footer shows
 * @property {Kernel} kernel
 * @property {Option[]} options
 * @property {string[]} groupings
 * @property {{value: string, name: string}[]} weights the values of --weight, the default first
 * @property {boolean} hasFiles
 * @property {boolean} hasIntervals
 * @property {boolean} hasChains
 * @property {boolean} hasFlow
 * @property {boolean} isFlight it is a flight recording
 * @property {boolean} hasHits the trace is of source lines
 */

/** @typedef {{release: string | null, version: string | null}} Kernel */
/** @typedef {{name: string, value: string | null, help: string | null}} Option */
/** @typedef {{file: string | null, line: number}} Position */
/** @typedef {{calls: number, before: number}} Counts */
/** @typedef {{name: string, file?: string | null, inlined?: boolean}} Named */
/** @typedef {{name: string, file: string | null, inlined: boolean} & Counts} Func */
/** @typedef {{name: string, functions: number} & Counts} Part */

/**
 * @typedef {object} Legend
 * @property {string} boxes
 * @property {{color: string, sample: string, meaning: string}[]} looks
 * @property {string[]} cuts
 */

/** @typedef {{boxes: Func[], parts: Part[], legend: Legend, svg: string}} Sketch */

/** @typedef {string | number | null} Cell */
/** @typedef {'text' | 'count' | 'number' | 'signed' | 'percent' | 'time' | 'signed time'} ColumnType */
/** @typedef {{name: string, title: string, type: ColumnType}} Column */
/**
 * @typedef {object} Table
 * @property {Column[]} columns
 * @property {Cell[][]} rows each ends with an object, which has the files that no column has
 */

/**
 * @typedef {object} Timeline
 * @property {number} start in seconds
 * @property {number} end
 * @property {number} step
 * @property {Func[]} functions
 * @property {number[][]} rates for each time step: first the total, then a row for each function
 */

/**
 * @typedef {object} FlameData
 * @property {string} width the legend's text on what a frame's width means
 * @property {{name: string, color: number}[]} key
 * @property {Func[]} functions
 * @property {number[]} frames depth first, five numbers each: depth, function, inclusive
 *     count, its own calls (in a diff, the inclusive count before), colour
 */

/** @typedef {Func & {at: Position, site: string | null, kinds: string | null}} Crossing */
/** @typedef {{name: string, calls: number}} Share */

/**
 * @typedef {object} Facts
 * @property {number} line
 * @property {string | null} module
 * @property {number} hosts how many functions it is inlined into
 * @property {number} inclusive 0 without chains
 * @property {boolean} isGoal --above names it
 * @property {Share[]} contexts
 * @property {Share[]} cpus
 * @property {Crossing[]} callers
 * @property {Crossing[]} callees
 */

/** @typedef {Func & Facts} Detail */

/** @typedef {'counted' | 'unknown' | 'unselected' | 'never'} Fate */

/**
 * @typedef {object} ListedCall
 * @property {Position} at
 * @property {string | null} callee
 * @property {string | null} file of the callee
 * @property {string | null} inlined the inlined function on this line that makes the call, if any
 * @property {string | null} kinds
 * @property {Fate} fate
 * @property {number} calls
 * @property {Fate | null} fateBefore in a diff
 * @property {number} before
 */

/** @typedef {{defined: Position, source: string[], noSource?: string, lines: ListedCall[]}} Listing */

export {};
