# SPDX-License-Identifier: GPL-2.0-only
# The names and numbers of system calls come from the headers of the machine that kmag is built for.

SYSCALL_USERS := $(patsubst %,build/%/user/record/triggers.o,obj san fuzz/obj) \
		 lint-c/user/record/triggers.c

build/generated/syscall-names.h: build/flags
	@mkdir -p $(@D)
	@echo '#include <asm/unistd.h>' | $(CC) $(CPPFLAGS) -dM -E - | \
		sed -n '/__NR_syscalls\|__NR_arch_/!s/^#define __NR_\([a-z0-9_]*\) .*/SYSCALL(\1)/p' >$@

$(SYSCALL_USERS): build/generated/syscall-names.h
$(SYSCALL_USERS): private KMAG_CFLAGS += -Ibuild/generated
