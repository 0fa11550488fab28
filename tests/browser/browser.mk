# SPDX-License-Identifier: GPL-2.0-only
# The JavaScript tools, for the tests and for lint. The program needs none of them.

JS_MODULES := build/js/node_modules
JS_READY := $(JS_MODULES)/.package-lock.json

$(JS_READY): tests/browser/package.json tests/browser/package-lock.json
	@command -v npm >/dev/null || scripts/deps.sh node
	@echo "kmag: installing with npm: the packages of $<" >&2
	@mkdir -p build/js
	@cp $^ build/js
	@cd build/js && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null

.PHONY: browser lint-js
browser: $(JS_READY)
	@{ command -v chromium && command -v firefox-esr; } >/dev/null || scripts/deps.sh browser

check test test-matrix bench: browser
# Install before lint's parallel part, in which two runs of apt would collide.
lint: $(JS_READY)

lint-all: lint-js
lint-js: $(JS_READY)
	@NODE_PATH=$(JS_MODULES) $(JS_MODULES)/.bin/eslint --config tests/browser/eslint.config.js \
		user/web tests/browser
	@$(JS_MODULES)/.bin/tsc --project tests/browser
