# SPDX-License-Identifier: GPL-2.0-only
#
#   make                     ./kmag.ko, build/bin/kmag and build/bin/kmag-plot
#   make tools               needs no kernel headers and no root
#   make module [KDIR=DIR]
#   make install | uninstall [PREFIX=DIR] [DESTDIR=DIR]
#   make install-dkms | uninstall-dkms | dist | deb
#   make demo | test | test-matrix | test-machine | test-release | stress | bench | lint
#                            these install what they lack; see tests/Makefile
#   make format | clean

KDIR ?= /lib/modules/$(shell uname -r)/build
CFLAGS ?= -O2 -g

LIBRARIES := libdw libelf libkmod libarchive zlib

# Optional libraries. Each serves one feature, which names the missing package if built without it.
OPTIONAL := ncursesw libdebuginfod libtracecmd libtracefs libbpf libmicrohttpd
FOUND := $(foreach name,$(OPTIONAL),$(shell pkg-config --exists $(name) 2>/dev/null && echo $(name)))

KMAG_CFLAGS := -std=gnu11 -D_GNU_SOURCE -Iinclude -Iuser -pthread -Wall -Wextra -Wshadow \
	-Wmissing-prototypes -Wformat-security -Wno-unused-parameter \
	-Wno-missing-field-initializers \
	$(shell pkg-config --cflags $(LIBRARIES) $(FOUND) 2>/dev/null) \
	$(addprefix -DHAVE_,$(shell echo $(FOUND) | tr a-z- A-Z_))
KMAG_LIBS := $(shell pkg-config --libs $(LIBRARIES) $(filter-out libdebuginfod,$(FOUND)) 2>/dev/null) \
	-lm -ldl -pthread

# Zydis has no pkg-config file. Without it, tail calls are repaired from DWARF alone.
ifneq ($(shell echo | $(CC) $(CPPFLAGS) -include Zydis/Zydis.h -E - 2>/dev/null | grep -c ZydisDecoderDecodeInstruction),0)
KMAG_CFLAGS += -DHAVE_ZYDIS
KMAG_LIBS += -lZydis
endif

COMPILE = $(CC) $(KMAG_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

SOURCES := $(wildcard user/*/*.c user/*/*/*.c)
ifeq ($(filter libtracefs,$(FOUND)),)
SOURCES := $(filter-out user/record/ftrace/%,$(SOURCES))
endif
ifeq ($(filter libbpf,$(FOUND)),)
SOURCES := $(filter-out user/debuginfo/btf/%,$(SOURCES))
endif
OBJECTS := $(SOURCES:%.c=build/obj/%.o)
MODULE_SOURCES := Kbuild kmod include

.PHONY: all tools module clean FORCE
all: tools module

tools: build/bin/kmag build/bin/kmag-plot build/install/kmag

module:
	@scripts/kbuild.sh $(KDIR) build/module $(MODULE_SOURCES)
	cp build/module/kmag.ko kmag.ko

# build/flags changes with the flags, the libraries or the tree's path, and so forces a rebuild.
build/flags: FORCE
	@pkg-config --exists $(LIBRARIES) || { \
		echo "The tools need pkg-config and $(LIBRARIES). Run: scripts/deps.sh build" >&2; false; }
	@mkdir -p $(@D)
	@{ echo '$(COMPILE)'; pwd -P; } | cmp -s - $@ || { echo '$(COMPILE)'; pwd -P; } >$@

build/obj/%.o: %.c build/flags
	@mkdir -p $(@D)
	@echo "  CC      $<"
	@$(COMPILE) -c $< -o $@

# build/bin/kmag has this tree's path built in, and uses the tree's kmag.ko and scripts. The program
# that is installed does not.
TREE_STRING := "$(subst ",\",$(subst \,\\,$(CURDIR)))"
built_as = -DKMAG_TREE='$(subst ','\'',$(TREE_STRING))' -DKMAG_PROGRAM='"$(1)"'
build/obj/user/util/own-paths.o: private KMAG_CFLAGS += $(call built_as,build/bin/kmag)

build/install/own-paths.o: user/util/own-paths.c build/flags
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

build/bin/kmag: $(OBJECTS)
build/install/kmag: $(filter-out %/util/own-paths.o,$(OBJECTS)) build/install/own-paths.o
build/bin/kmag build/install/kmag:
	@mkdir -p $(@D)
	@echo "  LD      $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(KMAG_LIBS) -o $@

%/kmag-plot: | %/kmag
	@ln -sf kmag $@

clean:
	rm -rf build kmag.ko

include scripts/install.mk tests/Makefile $(wildcard user/*/*.mk tests/*/*.mk)

-include $(OBJECTS:.o=.d) build/install/own-paths.d
