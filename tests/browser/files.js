// SPDX-License-Identifier: GPL-2.0-only
// The saved page and the saved flame graph. These tests run in each browser.
const assert = require('node:assert/strict');
const { box, clipped, find, frame, kmag, matchesOf, press } = require('./harness.js');
const { assertLiteral, assertLossShows } = require('./markup.js');
const { file, onPage } = require('./suite.js');

kmag('plot', 'before', '-o', 'page.html', '--flame', 'flame.svg');
kmag('plot', 'before', '-o', 'cut.html', '--nodes', '2');
kmag('plot', 'markup', '-o', 'markup.html', '--flame', 'markup.svg');
kmag('diff', 'before', 'after', '-o', 'diff.html', '--flame', 'diff.svg');
kmag('plot', 'before', '--flame', 'zoomed.svg', '--zoom', 'alloc#2', '--highlight', 'KM');
kmag('plot', 'before', '-o', 'part.html', '--filter', 'net');
kmag('plot', 'before', '-o', 'overview.html', '--overview', '/');
kmag('plot', 'namesakes', '-o', 'namesakes.html');
kmag('plot', 'samples', '-o', 'samples.html');
kmag('plot', 'losses', '--flame', 'losses.svg');

function column(page, nr) {
	return page.locator(`tbody td:nth-child(${nr})`).allTextContents();
}

/** The width of each frame with that name, in per cent of the first row. */
function widthsOf(page, name) {
	return frame(page, name).evaluateAll(all => all.map(group => Math.round(100 *
		group.getBBox().width / document.querySelector('[data-frame]').getBBox().width)));
}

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

onPage('one file: the rows of just the function that was found', file('overview.html'), async page => {
	await find(page, 'alloc');
	assert.deepEqual([await column(page, 2), await column(page, 3)],
		[['alloc', 'read', 'send'], ['kmalloc', 'alloc', 'alloc']]);
	await find(page, 'entry');
	assert.deepEqual(await column(page, 2), ['entry', 'entry']);
});

onPage('one file: a function outside its selection', file('part.html'), async page => {
	assert.deepEqual(await matchesOf(page, 'kmalloc'), []);
	assert.match(await page.getByRole('listbox').textContent(), /in this page.* only --filter net/);
});

onPage('one file: the chosen one of two namesakes', file('namesakes.html'), async page => {
	await matchesOf(page, 'probe');
	await page.getByRole('option', { name: 'fs/b.c' }).click();
	assert.match(await page.locator('.box.current').textContent(), /b\.c/);
});

onPage('one file: the table survives a reload', file('page.html'), async page => {
	await press(page, '2');
	await page.getByLabel('Only rows with').fill('alloc');
	await page.getByRole('button', { name: 'function', exact: true }).click();
	await page.reload();
	assert.deepEqual(await column(page, 2), ['alloc', 'kmalloc']);
});

onPage('one file: samples are not called calls', file('samples.html'), async page => {
	await press(page, '2');
	assert.equal(await page.locator('th').first().textContent(), 'samples');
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

onPage('flame graph: a search counts what is in view', file('flame.svg'), async page => {
	const status = () => page.locator('#status').textContent();

	await frame(page, 'read').click();
	await page.getByLabel('Highlight names with').fill('kmalloc');
	assert.equal(await status(), 'Found 1 frame, with 33.3% of the width; 1 more out of view.');
	await page.getByLabel('Highlight names with').fill('en');
	assert.equal(await status(),
		'Found 0 frames, with 0% of the width; 1 more above the zoomed frame; 1 more out of view.');
});

onPage('flame graph: opens as its options say, and survives a reload', file('zoomed.svg'), async page => {
	assert.equal(await frame(page, 'read').count(), 1);
	assert.deepEqual(await widthsOf(page, 'kmalloc'), [50]);
	assert.equal(await page.getByLabel('Highlight names with').evaluate(field => field.value), 'KM');
	await page.getByRole('button', { name: 'Show all' }).click();
	await page.reload();
	assert.deepEqual(await widthsOf(page, 'kmalloc'), [50, 10]);
	assert.match(await page.locator('#status').textContent(), /^Found 2 frames/);
});

onPage('flame graph: a long heading in a small window', file('losses.svg'), async page => {
	await page.setViewportSize({ width: 700, height: 700 });
	await page.waitForFunction(() => document.getElementById('frames').getBBox().width < 700);
	assert.match(await page.getByRole('alert').first().textContent(), /dropped/);
	assert.deepEqual(await clipped(page, 'foreignObject', '.heading *'), []);
});

onPage('flame graph: a diff', file('diff.svg'), async page => {
	await page.locator('[data-frame]').last().hover();
	assert.match(await page.locator('#status').textContent(), /^write .*0 → 50 calls, \+50/);
});

onPage('flame graph: names stay text', file('markup.svg'), async page => {
	await assertLiteral(page, '[data-frame] text', 1);
});
