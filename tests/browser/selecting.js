// SPDX-License-Identifier: GPL-2.0-only
// What a click selects, and the numbers that the explorer then shows.
const assert = require('node:assert/strict');
const { box, boxes, click, command, find, goBack, grouped, press, report, saved, settled, tsvRows } =
	require('./harness.js');
const { onPage, served } = require('./suite.js');

function summary(page) {
	return page.locator('.summary').textContent();
}

function listRows(page, title) {
	return page.getByRole('region', { name: title, exact: true }).locator('li.row').evaluateAll(rows =>
		rows.map(row => ['.name', '.xref', '.count'].map(part => row.querySelector(part)?.textContent)));
}

/** The counts in the source listing, as "LINE CALLEE COUNT". */
function sourceCounts(page) {
	return page.locator('.source tr').evaluateAll(rows => rows.map(row =>
		`${row.cells[1].textContent} ${row.cells[2].textContent} ${row.cells[0].textContent}`));
}

/** Clicks a box, which may ask the server where it leads. */
async function follow(page, part) {
	const before = await page.evaluate(() => location.href);

	await part.dispatchEvent('click');
	await page.waitForFunction(href => location.href !== href, before);
	await settled(page);
}

async function filesInTable(page) {
	await press(page, '3');
	return [...new Set(tsvRows(await saved(page)).map(row => row.file))].sort();
}

function filesRun(pattern) {
	return report('mixed', '--by', 'file').map(row => row.file).filter(file => pattern.test(file)).sort();
}

onPage('one file, and not another with the same end', served('mixed'), async page => {
	assert.deepEqual(filesRun(/mm\/mmap\.c$/), ['arch/x86/mm/mmap.c', 'mm/mmap.c']);
	await click(box(page, 'mm/'));
	await click(page.locator('aside').getByRole('link', { name: 'mmap.c', exact: true }));
	assert.deepEqual(await filesInTable(page), ['mm/mmap.c']);
});

onPage('a directory, in every view', served('mixed'), async page => {
	await click(box(page, 'net/ipv4/'));
	assert.deepEqual(await filesInTable(page), filesRun(/^net\/ipv4\//));
	await press(page, '1');
	assert.equal(await page.locator('.crumbs [aria-current]').textContent(), 'ipv4');
	await click(page.locator('.crumbs').getByText('Kernel'));
	assert.doesNotMatch(await command(page), /--filter/);
});

onPage('a directory from the command line', served('mixed --overview mm --nodes all'), async page => {
	assert.match(await command(page), /--nodes all --overview mm /);
	assert.deepEqual(await filesInTable(page), filesRun(/^mm\//));
});

onPage('the overview counts the functions that the table lists', served('mixed'), async page => {
	const rows = report('mixed');
	const parts = (await listRows(page, 'Subsystems')).filter(([name]) => /^(mm|net)\//.test(name));

	assert.ok(parts.length > 2);
	for (const [dir, functions] of parts.filter(([name]) => name !== 'net/'))
		assert.equal(parseInt(functions), rows.filter(row => row.file?.startsWith(dir)).length, dir);
});

onPage('the panel has the lines that report has', served('mixed'), async page => {
	for (const name of ['__x64_sys_pread64', 'tcp_sendmsg', 'vfs_read']) {
		await find(page, name);
		const lines = report('mixed', '--by', 'site', '--function', name).filter(row => row.caller === name)
			.map(row => `${row.callee} ${row.file.split('/').at(-1)}:${row.line}`);
		const shown = (await listRows(page, 'Calls')).filter(row => /:/.test(row[1]) && row[2] !== '–')
			.map(([callee, place]) => `${callee} ${place}`);

		assert.ok(shown.length);
		assert.deepEqual(shown.filter(line => !lines.includes(line)), []);
	}
});

onPage('each view has its own budget', served('mixed'), async page => {
	await page.getByLabel('Draw').selectOption('all');
	await press(page, '2');
	assert.ok((await boxes(page)).length <= 40);
	await page.getByLabel('Nodes').selectOption('20');
	await page.keyboard.press('Tab');
	await press(page, '1');
	assert.match(await command(page), /--nodes all /);
	await press(page, '2');
	assert.match(await command(page), /--nodes 20 /);
});

for (const [words, query] of [['parts', ''], ['parts', '&function=tcp_send'], ['parts', '&module=lo_dev'],
	['parts', '&filter=./net/ipv4/&parts=all'], ['parts', '&filter=tcp'], ['parts', '&under=tcp_send&inside'],
	['parts-later --base parts', ''], ['parts-later --base parts', '&function=lock']])
	onPage(`each box opens: ${words} ${query}`, served(words, `?view=overview${query}`), async page => {
		const names = await boxes(page);

		assert.ok(names.length > 1);
		for (const name of names) {
			await follow(page, box(page, name));
			assert.deepEqual(await page.locator('.nothing p').allTextContents(), [], name);
			await goBack(page);
		}
	});

onPage('the box of unknown code', served('samples', '?view=overview&parts=all'), async page => {
	await follow(page, box(page, '[unknown]'));
	assert.ok((await boxes(page)).includes('__libc_start_call_main'));
});

onPage('what the number beside the calls is', served('before'), async page => {
	await find(page, 'send');
	assert.equal(await summary(page), '100 calls · 700 calls in it and beneath it');
	await page.keyboard.press('p');
	await page.keyboard.type('kmalloc');
	await press(page, 'Enter');
	assert.equal(await summary(page), '100 calls · leads to 500 calls of kmalloc');
	await click(box(page, 'kmalloc'));
	assert.equal(await summary(page), '500 calls');
	await press(page, '5');
	await page.locator('.frames').getByText('send').hover();
	assert.match(await page.locator('#status').textContent(), /leads to 500 calls of kmalloc/);
	assert.match(await page.locator('.legend').textContent(), /Width: the calls of kmalloc /);
});

onPage('the source has the counts of the selection', served('mixed', '?view=graph&under=tcp_sendmsg&at=release_sock'),
	async page => {
		const callsOf = (...words) => report('mixed', '--by', 'edge', ...words)
			.find(row => row.caller === 'release_sock' && row.callee === 'tcp_release_cb').calls;

		assert.ok(callsOf('--under', 'tcp_sendmsg') < callsOf());
		await press(page, 'v');
		assert.match((await sourceCounts(page)).find(line => line.includes('tcp_release_cb')),
			new RegExp(` ${grouped(callsOf('--under', 'tcp_sendmsg'))}$`));
	});

onPage('a call outside the selection is not "never"', served('sites', '?view=graph&at=send&tab=source&cpus=1'),
	async page => {
		assert.deepEqual(await sourceCounts(page), ['send.c:11 → lock 0', 'send.c:12 → xmit 4',
			'send.c:13 → drop never', 'send.c:14 → lock never']);
	});

onPage('the source of a diff has both sides', served('sites-later --base sites', '?view=graph&at=send&tab=source'),
	async page => {
		assert.deepEqual(await sourceCounts(page), ['send.c:11 → lock 9', 'send.c:12 → xmit 4 → 0',
			'send.c:13 → drop 0 → 6', 'send.c:14 → lock never']);
	});

onPage('the source of a diff of two kernels', served('sites-moved --base sites', '?view=graph&at=send&tab=source'),
	async page => {
		assert.deepEqual(await sourceCounts(page), ['send.c:31 → lock 9', 'send.c:32 → xmit 4 → 0',
			'send.c:33 → drop 0 → 6', 'send.c:34 → lock never']);
	});

onPage('the source of a diff, at a pointer', served('pointer-later --base pointer', '?view=graph&at=send&tab=source'),
	async page => {
		assert.deepEqual((await sourceCounts(page)).filter(line => line.startsWith('send.c:12')).sort(),
			['send.c:12 → droppointer 0 → 6', 'send.c:12 → xmitpointer 4 → 0']);
	});

for (const [key, expected] of [['f', ['open', 'probe', 'put']], ['u', ['probe', 'put']], ['a', ['open', 'probe']],
	['h', ['get', 'init', 'open', 'probe', 'put']]])
	onPage(`the clicked one of two namesakes: ${key}`, served('namesakes', '?view=graph'), async page => {
		await click(page.locator('aside [title="fs/b.c"]', { hasText: 'probe' }));
		await press(page, key);
		assert.deepEqual(await boxes(page), expected);
		assert.match(await command(page), / probe@fs\/b\.c /);
	});

onPage('the source and the neighbours of a namesake', served('namesakes', '?view=graph&function=open'), async page => {
	await click(box(page, 'probe'));
	await press(page, ']');
	assert.deepEqual(await boxes(page), ['open', 'probe', 'put']);
	assert.equal(await page.getByRole('button', { name: '+ Callees' }).getAttribute('aria-pressed'), 'true');
	await press(page, 'v');
	assert.match((await sourceCounts(page)).join(), /^\S+ → put 3$/);

	await find(page, 'open');
	await click(page.locator('.source').getByRole('link', { name: 'probe' }));
	assert.deepEqual(await boxes(page), ['open', 'probe', 'put']);
});

for (const by of ['edge', 'site'])
	onPage(`a namesake in the table by ${by}`, served('namesakes', `?view=table&by=${by}&grep=put`), async page => {
		await click(page.locator('tbody').getByRole('button', { name: 'probe' }));
		assert.match(await page.locator('.where').textContent(), /^fs\/b\.c:/);
	});
