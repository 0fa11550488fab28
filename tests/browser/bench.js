// SPDX-License-Identifier: GPL-2.0-only
// bench.js FILE: for tests/bench/explorer.sh. docs/figures.md has the method.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { explore, launch, settled } = require('./harness.js');

const FUNCTIONS = ['tcp_sendmsg', 'tcp_write_xmit', '__tcp_transmit_skb', 'tcp_ack', 'net_rx_action',
	'path_openat', 'copy_process', 'handle_mm_fault', '__schedule', '_raw_spin_lock'];
const VIEWS = [...['overview', 'graph', 'table', 'histogram', 'flame'].map(view => ({ view })),
	{ view: 'graph', under: 'tcp_sendmsg' }, { view: 'graph', context: 'softirq', inline: '' }];
const ROUNDS = 5;

function questionOf(name) {
	return `ask/graph.json?function=${name}&nodes=40`;
}

/** Saves the input that the server gives dot for each function, as DIR/NAME.dot. */
async function keepSources(file, dir) {
	const { PATH } = process.env;

	writeFileSync(`${dir}/dot`, `#!/bin/sh\ntee '${dir}/last' | PATH='${PATH}' dot "$@"\n`, { mode: 0o755 });
	process.env.PATH = `${dir}:${PATH}`;
	const server = await explore(file);

	process.env.PATH = PATH;
	for (const name of FUNCTIONS) {
		assert.ok((await (await fetch(server.url + questionOf(name))).json()).svg, name);
		execFileSync('mv', [`${dir}/last`, `${dir}/${name}.dot`]);
	}
	await server.stop();
}

/** Times dot from a shell, which starts a program much faster than Node does. */
function timeDot(source) {
	const [from, to] = execFileSync('bash', ['-c',
		'from=$EPOCHREALTIME; dot -Tsvg <"$0" >/dev/null; echo $from $EPOCHREALTIME', source],
	{ encoding: 'utf8' }).split(' ');

	return 1000 * (to - from);
}

function timeAnswer(url) {
	return 1000 * execFileSync('curl', ['-sf', '--noproxy', '*', '-o', '/dev/null', '-w', '%{time_total}', url]);
}

/** Runs in the page. Times a click's state change, until picture and panel are laid out. */
async function timeStep({ name, view }) {
	const { change, currentState, go } = await import('./state.js');
	const { focusOn } = await import('./steps.js');
	const start = performance.now();

	if (name)
		go(focusOn({ name })(currentState()));
	else
		change(view);
	await new Promise(done => new MutationObserver(() => document.querySelector('[aria-busy=true]') || done())
		.observe(document.body, { attributeFilter: ['aria-busy'], subtree: true }));
	document.querySelector('#stage > :not(.nothing)').getBoundingClientRect();
	return performance.now() - start;
}

/** Loads the page again, which empties its cache of the server's answers. */
async function restart(page, url) {
	await page.goto(`${url}?view=table&function=schedule`, { waitUntil: 'networkidle' });
	await settled(page);
}

/** The mean, over the functions, of each one's best round. */
function meanOfBest(rounds, key) {
	return FUNCTIONS.reduce((sum, _, i) => sum + Math.min(...rounds.map(round => round[i][key])), 0) /
		FUNCTIONS.length;
}

async function timeFocus(page, url, dir) {
	const round = [];

	await restart(page, url);
	for (const name of FUNCTIONS) {
		const focus = await page.evaluate(timeStep, { name });

		// Let the browser finish painting, which would slow down what is timed next.
		await page.waitForTimeout(150);
		round.push({ focus, answer: timeAnswer(url + questionOf(name)), dot: timeDot(`${dir}/${name}.dot`) });
	}
	return round;
}

async function main(file) {
	const dir = mkdtempSync(`${tmpdir()}/kmag-bench-`), browser = await launch();
	const page = await browser.newPage(), rounds = [], views = [];

	await keepSources(file, dir);
	const start = performance.now(), server = await explore(file);

	await page.goto(server.url);
	await settled(page);
	const ready = performance.now() - start;

	while (rounds.length < ROUNDS)
		rounds.push(await timeFocus(page, server.url, dir));
	for (const view of VIEWS) {
		await page.goto(`${server.url}?view=timeline`, { waitUntil: 'networkidle' });
		views.push(await page.evaluate(timeStep, { view }));
	}
	console.log(...['focus', 'answer', 'dot'].map(key => meanOfBest(rounds, key).toFixed(1)),
		Math.round(ready), Math.round(Math.max(...views)));
	await Promise.all([browser.close(), server.stop()]);
	rmSync(dir, { recursive: true });
}

main(process.argv[2]);
