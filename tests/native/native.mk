# SPDX-License-Identifier: GPL-2.0-only
# Builds the module's fast paths for user space, for the unit tests and the replay benchmark.

NATIVE_SOURCES := kmod/base/ptrset.c kmod/count/edge-table.c
ifeq ($(shell uname -m),x86_64)
NATIVE_SOURCES += $(addprefix kmod/chains/, chain-tree.c fastpath-cache.c shadow-stack.c) \
		  tests/native/native.c
NATIVE_ASSEMBLY := $(patsubst %,build/native/%.o,kmod/x86/chain-trampoline \
		   kmod/x86/pair-trampoline kmod/x86/ring-trampoline tests/native/driver)
endif

$(SHIMS):
	@mkdir -p $(@D)
	@ln -sf ../../../tests/native/kernel.h $@

build/native/offsets.h: kmod/x86/offsets.c build/flags | $(SHIMS)
	@mkdir -p $(@D)
	@$(COMPILE) $(UNIT_FLAGS) -MT $@ -S $< -o $(@:.h=.s)
	@sed -n 's/^#->/#define /p' $(@:.h=.s) >$@

build/native/%.o: %.S build/native/offsets.h
	@mkdir -p $(@D)
	@$(CC) -MMD -MP -D__ASSEMBLY__ -Ibuild/native -Ikmod/x86 $(UNIT_FLAGS) -c $< -o $@

build/native/%.o: %.c build/flags | $(SHIMS)
	@mkdir -p $(@D)
	@$(COMPILE) $(UNIT_FLAGS) -c $< -o $@

build/san/libkmag.a: $(NATIVE_SOURCES:%.c=build/san/%.o) $(NATIVE_ASSEMBLY)

build/replay: $(patsubst %.c,build/native/%.o,tests/bench/replay.c $(NATIVE_SOURCES)) \
	      $(NATIVE_ASSEMBLY) build/native/tests/bench/array-trampoline.o \
	      $(patsubst %,build/obj/user/util/%.o,base keymap)
	@$(CC) $(CFLAGS) $^ -o $@

-include $(shell find build/native -name '*.d' 2>/dev/null)
