// SPDX-License-Identifier: GPL-2.0-only
// Drives Chromium, or with BROWSER=firefox Firefox, on the pages of the kmag on the PATH.
const assert = require('node:assert/strict');
const { execFileSync, execSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { chromium, firefox } = require('playwright-core');

const PATIENCE_MS = 30000;

/** Runs kmag, and returns its standard output. */
function kmag(...words) {
	return execFileSync('kmag', words, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
}

function report(...words) {
	return JSON.parse(kmag('report', '--format', 'json', ...words)).rows;
}

/** Starts kmag explore. stop() fails unless it exits cleanly, and so on a sanitizer's finding. */
async function explore(...words) {
	const child = spawn('kmag', ['explore', ...words], { stdio: ['ignore', 'pipe', 'pipe'] });
	const exit = once(child, 'close');
	let said = '';

	child.stderr.on('data', text => said += text);
	const [line] = await Promise.race([once(child.stdout, 'data'), exit]);

	assert.match(String(line), /^http:/, said);
	return {
		url: String(line).trim(),
		async stop() {
			child.kill();
			assert.deepEqual(await exit, [0, null], said);
			assert.doesNotMatch(said, /Sanitizer|runtime error/);
		},
	};
}

function pathOf(program) {
	return execSync(`command -v ${program}`, { encoding: 'utf8' }).trim();
}

function launch() {
	// This channel speaks WebDriver BiDi. Playwright's usual one needs a patched Firefox.
	if (process.env.BROWSER === 'firefox')
		return firefox.launch({ channel: 'moz-firefox', executablePath: pathOf('firefox-esr') });
	return chromium.launch({ executablePath: pathOf('chromium'), args: ['--disable-gpu', '--disable-quic'] });
}

/** Opens a page. Console errors and requests to any other place collect in page.faults. */
async function openPage(browser, url, options) {
	const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
	const home = new URL('.', url).href;

	page.faults = [];
	page.setDefaultTimeout(PATIENCE_MS);
	page.on('console', message => message.type() === 'error' && page.faults.push(message.text()));
	page.on('pageerror', error => page.faults.push(String(error)));
	page.on('request', request => request.url().startsWith(home) || page.faults.push(request.url()));
	await page.goto(url);
	return page;
}

/** Waits until the explorer has shown all that it has asked the server for. */
function settled(page) {
	return page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
}

/** Types into the search field, and takes the first match. */
async function find(page, text) {
	await page.keyboard.press('/');
	await page.keyboard.type(text);
	await page.getByRole('listbox').getByRole('option').first().waitFor();
	await page.keyboard.press('Enter');
	await settled(page);
}

/** Types into the search field, and returns the names that it offers. */
async function matchesOf(page, text) {
	await page.getByRole('combobox', { name: 'Find a function' }).fill(text);
	await page.getByText('Loading the names').waitFor({ state: 'detached' });
	return page.locator('#matches code').allTextContents();
}

async function click(locator) {
	await locator.click();
	await settled(locator.page());
}

async function press(page, key) {
	await page.keyboard.press(key);
	await settled(page);
}

async function goBack(page) {
	await page.goBack();
	await settled(page);
}

async function reload(page) {
	await page.reload();
	await settled(page);
}

function command(page) {
	return page.locator('#command').textContent();
}

/** Saves the view, and returns the file's text. The command at the foot must make the same. */
async function saved(page) {
	const [download] = await Promise.all([page.waitForEvent('download'), page.locator('[data-key=s]').click()]);
	const text = readFileSync(await download.path(), 'utf8');
	const words = await command(page);
	const printed = execSync(words, { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
	const name = download.suggestedFilename();

	assert.equal(words.endsWith(name) ? readFileSync(name, 'utf8') : printed, text);
	return text;
}

function tsvRows(text) {
	const [names, ...rows] = text.replace(/\n$/, '').split('\n').map(line => line.split('\t'));

	return rows.map(row => Object.fromEntries(names.map((name, i) => [name, row[i]])));
}

/** The texts of the parts that reach out of their container, or cut their own text short. */
function clipped(page, container, parts) {
	return page.locator(container).evaluate((outer, selector) => {
		const room = outer.getBoundingClientRect();

		return [...outer.querySelectorAll(selector)].filter(part => {
			const { right, bottom } = part.getBoundingClientRect();

			return right > room.right + 1 || bottom > room.bottom + 1 ||
				(part instanceof HTMLElement && !part.title && part.scrollWidth > part.clientWidth + 1);
		}).map(part => part.textContent);
	}, parts);
}

function frame(page, name) {
	return page.locator('[data-frame]', { hasText: name });
}

function box(page, name) {
	return page.locator('.picture').getByRole('button', { name, exact: true });
}

/** The names in the picture, sorted. */
function boxes(page) {
	return page.locator('.box').evaluateAll(all => all.map(element => element.ariaLabel).sort());
}

/** A count as the pages write it. */
function grouped(n) {
	return n.toLocaleString('en-US');
}

module.exports = { box, boxes, click, clipped, command, explore, find, frame, goBack, grouped, kmag, launch,
	matchesOf, openPage, press, reload, report, saved, settled, tsvRows };
