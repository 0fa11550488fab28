// SPDX-License-Identifier: GPL-2.0-only
const js = require('@eslint/js');
const globals = require('globals');

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property =>
	({ property, message: 'Make elements with dom.js, so that text stays text.' }));

module.exports = [js.configs.recommended, {
	rules: {
		'eqeqeq': 'error',
		'max-len': ['error', { code: 120, tabWidth: 8 }],
		'max-lines': ['error', 300],
		'no-eval': 'error',
		'no-restricted-properties': ['error', ...markup],
		'no-var': 'error',
		'prefer-const': 'error',
		'quotes': ['error', 'single', { avoidEscape: true }],
		'semi': 'error',
	},
}, {
	files: ['user/web/*.js'],
	languageOptions: { globals: globals.browser },
}, {
	// Parts of the tests run in the page.
	files: ['tests/**/*.js'],
	languageOptions: { sourceType: 'commonjs', globals: { ...globals.node, ...globals.browser } },
}];
