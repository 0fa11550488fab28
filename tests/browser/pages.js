// SPDX-License-Identifier: GPL-2.0-only
// The explorer and the files with scripts, on the small recordings of tests/cli/explore.sh.
const assert = require('node:assert/strict');
const { existsSync, readFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { box, boxes, click, find, kmag, press } = require('./harness.js');
const { file, onPage, served } = require('./suite.js');

const MARKUP = ['<script>', '</script><b>', '<img src>', ']]>&amp;', '"a"\\`b`', 'node', 'graph'];

kmag('plot', 'before', '-o', 'page.html', '--flame', 'flame.svg');
kmag('plot', 'before', '-o', 'cut.html', '--nodes', '2');
kmag('plot', 'markup', '-o', 'markup.html', '--flame', 'markup.svg');
kmag('diff', 'before', 'after', '-o', 'diff.html', '--flame', 'diff.svg');

function column(page, nr) {
	return page.locator(`tbody td:nth-child(${nr})`).allTextContents();
}

function frame(page, name) {
	return page.locator('[data-frame]', { hasText: name });
}

/** The width of each frame with that name, in per cent of the first row. */
function widthsOf(page, name) {
	return frame(page, name).evaluateAll(all => all.map(group => Math.round(100 *
		group.getBBox().width / document.querySelector('[data-frame]').getBBox().width)));
}

async function soon(condition) {
	for (let tries = 0; !condition(); tries++) {
		assert.ok(tries < 1200, `waited in vain for ${condition}`);
		await sleep(50);
	}
}

function isRunning(pid) {
	try {
		return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
	} catch {
		return false;
	}
}

async function assertLiteral(page, selector, nrScripts) {
	const texts = await page.locator(selector).allTextContents();

	assert.deepEqual(MARKUP.filter(name => !texts.includes(name)), []);
	assert.equal(await page.locator('img').count(), 0);
	assert.equal(await page.locator('script').count(), nrScripts);
}

async function assertLossShows(page) {
	assert.match(await page.getByRole('alert').innerText(), /\b7 calls/);
}

onPage('names stay text in every view, beside the loss', served('markup', '?view=graph'), async page => {
	for (const [key, selector] of [['2', '.picture text'], ['3', 'td'], ['4', '.bars .name'],
		['5', '.frames text']]) {
		await press(page, key);
		await assertLiteral(page, selector, 1);
		await assertLossShows(page);
	}
	for (const name of ['<script>', '"a"\\`b`', ']]>&amp;']) {
		await find(page, name);
		assert.equal(await page.locator('aside h2').textContent(), name);
		assert.deepEqual(await boxes(page), [name, 'root'].sort());
	}
	await press(page, '1');
	await click(box(page, 'dir/'));
	assert.deepEqual(await boxes(page), ['dir/]]>&amp;.c', 'init/']);
});

onPage('expand, hide and move, by keyboard', served('before'), async page => {
	await find(page, 'send');
	assert.deepEqual(await boxes(page), ['alloc', 'entry', 'send']);
	await press(page, 'ArrowRight');
	assert.equal(await page.locator('aside h2').textContent(), 'alloc');
	await press(page, ']');
	await press(page, '[');
	assert.deepEqual(await boxes(page), ['alloc', 'entry', 'kmalloc', 'read', 'send']);
	await click(page.getByRole('button', { name: 'Remove --function' }));
	await press(page, 'h');
	assert.deepEqual(await boxes(page), ['entry', 'kmalloc', 'read', 'send']);
	assert.equal(await page.locator('.edge [stroke-dasharray]').count(), 2);
});

function callers(page) {
	return page.getByRole('region', { name: 'Called by' }).locator('.name, .count').allTextContents();
}

onPage('the callers of what is under a function', served('before'), async page => {
	await find(page, 'alloc');
	await press(page, 'u');
	assert.deepEqual(await boxes(page), ['alloc', 'kmalloc']);
	assert.deepEqual((await callers(page)).sort(), ['100', '100', 'read', 'send']);
});

onPage('light and dark', served('before', '?view=graph'), async page => {
	const colors = () => page.evaluate(() => [getComputedStyle(document.body).backgroundColor,
		getComputedStyle(document.querySelector('.box text')).fill]);
	const light = await colors();

	await page.emulateMedia({ colorScheme: 'dark' });
	assert.ok((await colors()).every((color, i) => color !== light[i]));
	await press(page, 't');
	assert.deepEqual(await colors(), light);
});

onPage('a message in place of a blank view', served('pairs', '?view=graph&function=tcp_snd'), async page => {
	assert.match(await page.getByRole('alert').innerText(), /tcp_send/);
	await click(page.getByRole('button', { name: 'Select everything' }));
	assert.ok((await boxes(page)).includes('tcp_send'));
	for (const [key, cure] of [['5', /--chains/], ['6', /--interval/]]) {
		await press(page, key);
		assert.match(await page.getByRole('alert').innerText(), cure);
	}
});

onPage('a slow layout can be cancelled', served('slow', '?view=table'), async page => {
	await page.keyboard.press('2');
	await soon(() => existsSync('dot.pid'));
	const pid = readFileSync('dot.pid', 'utf8').trim();

	assert.ok(isRunning(pid));
	await click(page.getByRole('button', { name: 'Cancel' }));
	await soon(() => !isRunning(pid));
	await find(page, 'quick');
	assert.deepEqual(await boxes(page), ['other', 'quick']);
});

onPage('a diff', served('after --base before', '?view=graph'), async page => {
	await click(box(page, 'kmalloc'));
	assert.match(await page.locator('.summary').textContent(), /^600 → 250 calls/);
	assert.match(await page.locator('#command').textContent(), /^kmag diff before after /);
	await press(page, 'u');
	assert.ok(!(await callers(page)).includes('[outside]'));
	await page.goBack();
	await press(page, '5');
	await frame(page, 'read').hover();
	assert.match(await page.locator('.status').textContent(), /300 → 0 calls, −300/);
});

onPage('one file: pan, zoom and search', file('page.html'), async page => {
	const start = await box(page, 'send').boundingBox();

	await page.mouse.move(20, 200);
	await page.mouse.down();
	await page.mouse.move(70, 200, { steps: 2 });
	await page.mouse.up();
	assert.equal(Math.round((await box(page, 'send').boundingBox()).x - start.x), 50);
	await press(page, '+');
	assert.ok((await box(page, 'send').boundingBox()).width > 1.2 * start.width);
	await find(page, 'kmlc');
	assert.equal(await page.locator('.box.current').getAttribute('aria-label'), 'kmalloc');
});

onPage('one file: the table, the histogram, and what is not drawn', file('cut.html'), async page => {
	await press(page, '2');
	assert.deepEqual(await column(page, 1), ['600', '200', '100', '100']);
	await page.getByRole('button', { name: 'function', exact: true }).click();
	assert.deepEqual(await column(page, 2), ['alloc', 'kmalloc', 'read', 'send']);
	await press(page, '3');
	assert.deepEqual(await page.locator('.track').allTextContents(), ['600', '200', '100', '100']);
	await find(page, 'kmalloc');
	assert.deepEqual([await column(page, 2), await column(page, 3)], [['alloc'], ['kmalloc']]);
});

onPage('one file: names stay text', file('markup.html'), async page => {
	for (const [key, selector] of [['1', '.picture text'], ['2', 'td'], ['3', '.bars .name']]) {
		await press(page, key);
		await assertLiteral(page, selector, 2);
		await assertLossShows(page);
	}
});

onPage('one file: a diff', file('diff.html'), async page => {
	await press(page, '3');
	assert.deepEqual(await page.locator('.track').allTextContents(), ['−350', '−100', '−100', '+50']);
});

onPage('flame graph: zoom and search', file('flame.svg'), async page => {
	assert.deepEqual(await widthsOf(page, 'kmalloc'), [50, 10]);
	await frame(page, 'read').click();
	assert.deepEqual(await widthsOf(page, 'kmalloc'), [33]);
	await page.getByRole('button', { name: 'Show all' }).click();
	assert.deepEqual(await widthsOf(page, 'kmalloc'), [50, 10]);

	// kmalloc lies beneath alloc, and must not count twice.
	await page.keyboard.press('/');
	await page.keyboard.type('alloc');
	assert.match(await page.locator('#status').textContent(), /^Found 4 frames, with 80(\.0)?% /);
});

onPage('flame graph: a diff', file('diff.svg'), async page => {
	await page.locator('[data-frame]').last().hover();
	assert.match(await page.locator('#status').textContent(), /^write .*0 → 50 calls, \+50/);
});

onPage('flame graph: names stay text', file('markup.svg'), async page => {
	await assertLiteral(page, '[data-frame] text', 1);
});
