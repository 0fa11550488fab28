# SPDX-License-Identifier: GPL-2.0-only
# Installing and packaging. Included by the top Makefile.

PREFIX ?= /usr/local
# DKMS looks only in /usr/src, whatever PREFIX is.
DKMS_DIR ?= /usr/src

VERSION := $(shell sed -n 's/.*KMAG_VERSION "\(.*\)"/\1/p' include/kmag/version.h)
SHARE = $(DESTDIR)$(PREFIX)/share
DKMS_TREE = $(DESTDIR)$(DKMS_DIR)/kmag-$(VERSION)

PAGES := $(notdir $(wildcard docs/man/*))
page_path = $(SHARE)/man/man$(subst .,,$(suffix $(1)))/$(1)
MODULE_FILES := Kbuild $(wildcard kmod/*.[ch] kmod/*/*.[chS] include/kmag/*.h)
# The scripts that "kmag record --vm" runs.
VM_SCRIPTS := $(addprefix scripts/,$(addsuffix .sh,adopt-kernel deps kbuild kernel prepare-vm record-vm root vm vm-init))
VM_LIBRARIES := $(addprefix scripts/,$(addsuffix .sh,apt common vm-image vm-io vm-saved))

# put MODE,DIR,FILES: install FILES beneath DIR, keeping their relative paths.
put = for file in $(3); do install -D -m $(1) $$file "$(2)/$$file" || exit; done

.PHONY: man install uninstall install-dkms uninstall-dkms dist deb

man: $(PAGES:%=build/man/%)

build/man/%: docs/man/% scripts/man.sh build/bin/kmag
	@mkdir -p $(@D)
	@scripts/man.sh build/bin/kmag $* >$@.new && mv $@.new $@

install: tools man
	install -D build/install/kmag "$(DESTDIR)$(PREFIX)/bin/kmag"
	ln -sf kmag "$(DESTDIR)$(PREFIX)/bin/kmag-plot"
	@rm -rf "$(SHARE)/kmag"
	@$(call put,644,$(SHARE)/kmag,$(MODULE_FILES) $(VM_LIBRARIES))
	@$(call put,755,$(SHARE)/kmag,$(VM_SCRIPTS))
	@$(call put,644,$(SHARE)/doc/kmag,README.md $(wildcard docs/*.*))
	@$(foreach page,$(PAGES),install -D -m 644 build/man/$(page) "$(call page_path,$(page))" &&) true
	@install -D -m 644 scripts/completion/kmag.bash "$(SHARE)/bash-completion/completions/kmag"
	@ln -sf kmag "$(SHARE)/bash-completion/completions/kmag-plot"
	@install -D -m 644 scripts/completion/kmag.zsh "$(SHARE)/zsh/site-functions/_kmag"

uninstall:
	rm -f $(foreach name,kmag kmag-plot,"$(DESTDIR)$(PREFIX)/bin/$(name)")
	@rm -f $(foreach name,kmag kmag-plot,"$(SHARE)/bash-completion/completions/$(name)")
	@rm -f $(foreach page,$(PAGES),"$(call page_path,$(page))") "$(SHARE)/zsh/site-functions/_kmag"
	rm -rf "$(SHARE)/kmag" "$(SHARE)/doc/kmag"

# With a DESTDIR, the files are copied but dkms is not run.
install-dkms:
	@$(call put,644,$(DKMS_TREE),$(MODULE_FILES))
	sed 's/@VERSION@/$(VERSION)/' scripts/dkms.conf >"$(DKMS_TREE)/dkms.conf"
	$(if $(DESTDIR),,dkms install kmag/$(VERSION))

uninstall-dkms:
	$(if $(DESTDIR),,-dkms remove kmag/$(VERSION) --all)
	rm -rf "$(DKMS_TREE)"

# A tarball of the last commit, without uncommitted changes.
dist:
	@mkdir -p build/dist
	git archive --prefix=kmag-$(VERSION)/ -o build/dist/kmag-$(VERSION).tar.gz HEAD

deb: dist
	@scripts/deps.sh build deb
	@scripts/deb.sh $(VERSION)
