// SPDX-License-Identifier: GPL-2.0-only
// The calls in order, in the explorer and in a saved page, on the traces of tests/cli/flow-page.sh.
const assert = require('node:assert/strict');
const { click, command, goBack, press, reload, report, saved } = require('./harness.js');
const { file, onPage, served } = require('./suite.js');

const MANY = 200000;

/** The function, values and result of each row that is drawn. */
function drawn(page) {
	return page.locator('.lines .call').allTextContents();
}

function cursor(page) {
	return page.locator('.lines [aria-selected=true] .call').textContent();
}

/** The same from kmag report, for calls that enter no other context. */
function reported(...words) {
	return report('--flow', ...words).map(row =>
		`${row.function}(${row.values ?? ''})${row.result ? ` = ${row.result}` : ''}`);
}

function rowsDrawn(page) {
	return page.locator('.lines .line').first().waitFor();
}

async function walks(page) {
	await rowsDrawn(page);
	for (const [key, wanted] of [['ArrowDown', 'file=#1'], ['ArrowRight', 'file=#2'], ['n', 'file=&root'],
		['ArrowLeft', 'file=#2'], ['End', '[softirq]'], ['e', '__x64_sys_open'], ['E', 'file=&root']]) {
		await press(page, key);
		assert.ok((await cursor(page)).includes(wanted), `${key}: ${await cursor(page)}`);
	}
	assert.match(await page.locator('.current').textContent(), /__x64_sys_open › lookup › lookup$/);
	await reload(page);
	assert.match(await cursor(page), /file=&root/);

	await page.getByLabel('Find a name or a value').fill('#2');
	assert.match(await cursor(page), /file=#2/);
	await reload(page);
	assert.equal(await page.locator('.line.found').count(), 1);

	await click(page.getByRole('button', { name: '2 errors' }));
	assert.match(await page.locator('.errors h3').first().textContent(),
		/^open\(2\) failed with -ENOENT, which arose in lookup/);
	assert.deepEqual(await page.locator('.errors li > span').allTextContents(),
		report('calls', '--errors').map(row => row.position));
	await click(page.locator('.errors li button').first());
	assert.match(await cursor(page), /file=&root/);
	await goBack(page);
	assert.ok(await page.locator('.errors').isVisible());
}

async function staysText(page) {
	await rowsDrawn(page);
	assert.equal((await drawn(page))[0], '__x64_sys_open(name="</script><b>#1") = -ENOENT');
	assert.equal(await page.locator('.lines b, .lines .line:first-child .object').count(), 0);
	assert.equal(await page.locator('.lines .task').first().textContent(), 'a "task"\\x1b[1m/7');
	assert.match(await page.locator('#notices .alert').textContent(), /3 calls .* dropped/);
}

async function reachesEveryCall(page) {
	await rowsDrawn(page);
	await press(page, 'End');
	assert.equal(await cursor(page), `f(n=${MANY})`);
	assert.ok((await drawn(page)).length < 60);
	await press(page, 'Home');
	await page.locator('.flow [role=listbox]').evaluate(list => list.scrollTo(0, list.scrollHeight));
	await page.locator('.lines').getByText(`(n=${MANY})`).waitFor();
	await page.getByLabel('Find a name or a value').fill('n=123456');
	assert.equal(await cursor(page), 'f(n=123456)');
}

async function opensAtTheTrigger(page) {
	await rowsDrawn(page);
	assert.equal(await cursor(page), '__x64_sys_read() = 8');
	assert.equal(await page.locator('.lines [aria-selected=true] .took').textContent(), '8.00 ms');
	await press(page, 'ArrowDown');
	assert.equal(await page.locator('.lines [aria-selected=true] .took').textContent(), '≤8.00 ms');
	assert.ok((await drawn(page)).includes('[asleep]'));
}

onPage('a saved page of a flight recording opens at the trigger', () => `${file('flight.html')()}#view=Flow`,
	opensAtTheTrigger);
onPage('a saved page is walked by keyboard, and keeps its place', () => `${file('calls.html')()}#view=Flow`, walks);
onPage('values stay text in a saved page', () => `${file('calls.html')()}#view=Flow`, staysText);
onPage('a saved page draws only the visible rows', () => `${file('many.html')()}#view=Flow`, reachesEveryCall);

onPage('a saved page holds its selection', () => `${file('under.html')()}#view=Flow`, async page => {
	await rowsDrawn(page);
	assert.deepEqual(await drawn(page), reported('calls', '--under', 'lookup', '--context', 'task'));
});

if (process.env.BROWSER !== 'firefox') {
	onPage('the explorer is walked by keyboard, and keeps its place', served('calls', '?view=flow'), walks);
	onPage('the explorer opens a flight recording at the trigger', served('flight', '?view=flow'), async page => {
		await opensAtTheTrigger(page);
		assert.match(await command(page), /--flow --all$/);
		assert.match(await saved(page), /__x64_sys_write/);
	});
	onPage('values stay text in the explorer', served('calls', '?view=flow'), staysText);

	onPage('the screen, the saved file and the command agree',
		served('calls', '?view=flow&time=1us..7us&context=task'), async page => {
			await rowsDrawn(page);
			assert.deepEqual(await drawn(page), reported('calls', '--time=1us..7us', '--context=task'));
			assert.doesNotMatch(await saved(page), /__x64_sys_open/);

			await click(page.locator('.lines .object', { hasText: '#2' }));
			await rowsDrawn(page);
			assert.deepEqual(await drawn(page), reported('calls', '--object', '2'));
			assert.match(await command(page), /--object 2 --flow$/);
			assert.doesNotMatch(await saved(page), /#1/);

			await click(page.getByRole('button', { name: '1 error' }));
			assert.match(await saved(page), /open\(2\) failed with -ENOENT/);
		});

	onPage('a call leads to its function\'s panel, and that to a selection',
		served('calls', '?view=flow&context=task&call=2'), async page => {
			await rowsDrawn(page);
			await press(page, 'Enter');
			await page.locator('aside h2', { hasText: 'lookup' }).waitFor();
			await press(page, 'h');
			await rowsDrawn(page);
			assert.deepEqual(await drawn(page), reported('calls', '--hide', 'lookup'));
		});

	onPage('a selection that does not apply is refused', served('calls', '?view=flow&min-calls=2'), async page => {
		assert.match(await page.getByRole('alert').last().textContent(), /only counts have/);
	});

	onPage('a hit has its backtrace', served('hits', '?view=flow'), async page => {
		await rowsDrawn(page);
		assert.equal((await drawn(page)).length, 2);
		assert.deepEqual(await page.locator('.current li code').allTextContents(),
			['helper (inlined)', 'host', 'outer', 'entry']);
		assert.match(await saved(page), /stack 1: 2 hits/);
	});
}
