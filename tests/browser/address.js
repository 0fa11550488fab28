// SPDX-License-Identifier: GPL-2.0-only
// The screen, the saved file, the command at the foot and the address must all show the same.
const assert = require('node:assert/strict');
const { box, click, command, goBack, grouped, press, reload, report, saved, settled, tsvRows } =
	require('./harness.js');
const { onPage, served } = require('./suite.js');

function contextButton(page, name) {
	return page.getByRole('group', { name: 'Context' }).getByRole('button', { name, exact: true });
}

function header(page, name) {
	return page.locator(`th [data-key=${name}]`);
}

/** Scrolls to the end of the table, and returns the texts of one column. */
async function wholeColumn(page, name) {
	await page.getByLabel('Table', { exact: true }).evaluate(async scroller => {
		scroller.scrollTop = scroller.scrollHeight;
		await new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));
	});
	return page.locator('table').evaluate((table, heading) => {
		const nr = [...table.rows[0].cells].findIndex(cell => cell.textContent === heading);

		return [...table.tBodies[0].rows].map(row => row.cells[nr].textContent);
	}, name);
}

/** The frames of at least 5% of the width, as "ROW FROM..TO COLOUR", on the screen or in a file. */
function wideFrames(page, file) {
	return page.evaluate(text => {
		const host = text ? new DOMParser().parseFromString(text.replace(/<style>[^]*<\/style>/, ''),
			'image/svg+xml').getElementById('frames') : document.querySelector('.frames');
		const rects = [...host.querySelectorAll('rect')].map(rect => ({ fill: rect.getAttribute('fill'),
			x: rect.x.baseVal.value, y: rect.y.baseVal.value, width: rect.width.baseVal.value }));
		const all = Math.max(...rects.map(({ x, width }) => x + width));

		return rects.filter(({ width }) => width >= all / 20).map(({ x, y, width, fill }) =>
			`${y} ${Math.round(10 * x / all)}..${Math.round(10 * (x + width) / all)} ${fill}`).sort();
	}, file);
}

/** The one-word texts in gnuplot's SVG. */
function wordsIn(file) {
	return [...file.matchAll(/>(\w+)<\/t(ext|span)>/g)].map(match => match[1]);
}

onPage('a filtered and sorted table', served('mixed', '?view=table'), async page => {
	await page.getByLabel('Only rows with').pressSequentially('IPv4/TCP');
	for (const name of ['line', 'line', 'inclusive', 'file', 'function']) {
		await header(page, name).click();
		const names = await wholeColumn(page, 'function');

		assert.deepEqual(tsvRows(await saved(page)).map(row => row.function), names);
	}
	const names = await wholeColumn(page, 'function');

	assert.deepEqual(names, report('mixed', '--filter', 'ipv4/tcp').map(row => row.function).sort());
	await reload(page);
	assert.deepEqual(await wholeColumn(page, 'function'), names);

	await click(contextButton(page, 'softirq'));
	assert.deepEqual(await wholeColumn(page, 'function'),
		report('mixed', '--filter', 'ipv4/tcp', '--context', 'softirq').map(row => row.function).sort());
	await page.getByLabel('Only rows with').fill('kfree');
	await goBack(page);
	assert.equal(await page.getByLabel('Only rows with').inputValue(), 'IPv4/TCP');
	assert.deepEqual(await wholeColumn(page, 'function'), names);
});

onPage('a sort by a column that is not there', served('mixed', '?view=table&by=cpu&sort=line'), async page => {
	assert.doesNotMatch(await command(page), /--sort/);
	assert.equal(tsvRows(await saved(page)).length, 2);
});

onPage('a sorted table starts at its top, and has all rows', served('mixed', '?view=table'), async page => {
	const names = report('mixed').map(row => row.function);

	assert.deepEqual(await wholeColumn(page, 'function'), names);
	await header(page, 'function').click();
	assert.equal(await page.getByLabel('Table', { exact: true }).evaluate(scroller => scroller.scrollTop), 0);
	assert.deepEqual(await wholeColumn(page, 'function'), names.sort());
});

onPage('a zoomed and searched flame graph', served('mixed', '?view=flame'), async page => {
	const whole = await wideFrames(page);

	await click(page.locator('.frames').getByText('tcp_sendmsg', { exact: true }).first());
	await page.getByLabel('Highlight names with').pressSequentially('XMIT');
	const frames = await wideFrames(page);

	assert.notDeepEqual(frames, whole);
	assert.match(await command(page), / --zoom tcp_sendmsg --highlight XMIT /);
	assert.deepEqual(await wideFrames(page, await saved(page)), frames);
	await reload(page);
	await page.locator('[data-frame]').first().waitFor();
	assert.deepEqual(await wideFrames(page), frames);

	await click(contextButton(page, 'softirq'));
	assert.match(await page.locator('#status').textContent(), /^Found \d+ frame/);
	await goBack(page);
	await page.locator('[data-frame]').first().waitFor();
	assert.deepEqual(await wideFrames(page), frames);
});

onPage('the narrower of two frames, in a diff', served('after --base before', '?view=flame'), async page => {
	await click(page.locator('.frames').getByText('alloc', { exact: true }).last());
	assert.match(await command(page), /--zoom 'alloc#2' /);
	assert.deepEqual(await wideFrames(page, await saved(page)), await wideFrames(page));
});

onPage('a zoom to a frame that is not there', served('before', '?view=flame&zoom=write'), async page => {
	assert.match(await saved(page), /entry: 1,000 calls/);
});

onPage('a time on the timeline', served('mixed', '?view=timeline'), async page => {
	const curves = () => page.locator('.key .name').allTextContents();
	const always = await curves();

	await page.getByRole('slider', { name: 'Start of the range' }).focus();
	for (let i = 0; i < 30; i++)
		await page.keyboard.press('Shift+ArrowRight');
	await settled(page);
	const names = await curves(), file = await saved(page);

	assert.match(await command(page), /--time 30s\.\./);
	assert.notDeepEqual(names, always);
	assert.deepEqual(wordsIn(file).slice(-6), names);
	assert.equal(await page.locator('.chart').last().getByText(/ s$/).first().textContent(), '30 s');
});

onPage('a histogram', served('mixed', '?view=histogram&bars=100&filter=mm'), async page => {
	const names = await page.locator('.bars .name').allTextContents();
	const texts = wordsIn(await saved(page));

	assert.equal(names.length, 100);
	assert.deepEqual(texts.filter(text => names.includes(text)).sort(), names.sort());
});

onPage('the histogram of a diff', served('after --base before', '?view=histogram&bars=3'), async page => {
	const names = await page.locator('.bars .name').allTextContents();

	assert.equal(names.length, 3);
	assert.deepEqual(tsvRows(await saved(page)).map(row => row.function), names);
});

onPage('the overview of a directory', served('mixed'), async page => {
	await click(box(page, 'mm/'));
	await page.getByLabel('Draw').selectOption('all');
	await settled(page);
	assert.equal((await saved(page)).match(/class="node"/g).length, await page.locator('.box').count());
});

onPage('a table without source paths', served('bare', '?view=table&function=ext4*'), async page => {
	assert.deepEqual(await wholeColumn(page, 'function'), ['ext4_read']);
	assert.match(await saved(page), /ext4_read/);
	await press(page, '3');
	assert.equal(await page.locator('tbody td').first().textContent(), grouped(5));
});
