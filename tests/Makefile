# SPDX-License-Identifier: GPL-2.0-only
# The targets that need the lab (the test kernels and guests). Included by the top Makefile.

# The lab's kernels; the first is the demo's.
SERIES ?= 6.12 6.1
# The engine that the guest tests count with; if empty, the one that kmag chooses.
ENGINE ?=
# How many guests the tests run at once. Each may take 2 GiB.
JOBS ?= $(shell nproc | awk '{ print ($$1 < 8 ? $$1 : 8) }')
export SERIES ENGINE JOBS
# Under "sudo make", build/ is root's, so kmag must not write there as the user behind sudo.
unexport SUDO_UID

# Targets build in a second make, so that missing packages are installed first.
BUILD = $(MAKE) --no-print-directory -j$(shell nproc)

SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
SAN_OBJECTS := $(SOURCES:%.c=build/san/%.o)
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=build/unit/%)
UNIT_FLAGS := -Ibuild/shim -Ikmod -Itests -DCONFIG_X86_64
SHIMS := $(patsubst %,build/shim/asm/%.h,asm-offsets ftrace ibt local64 nospec-branch percpu) \
	 $(patsubst %,build/shim/linux/%.h,atomic bits cache compiler gfp hash kallsyms kbuild \
		linkage log2 objtool overflow percpu preempt rcupdate sched slab smp string vmalloc)

.PHONY: demo check test test-accuracy test-matrix test-machine test-release stress bench lint format

demo:
	@scripts/deps.sh build draw lab
	@+$(BUILD) debug-files-$(firstword $(SERIES)) demo-$(firstword $(SERIES))

# The debug files are fetched in parallel with the rest; demo.sh waits for them only to plot.
debug-files-%:
	@scripts/kernel.sh --debug $* >/dev/null

demo-%: module-% tools build/workload
	@scripts/demo.sh $*

.PHONY: test-programs
test-programs: tools man build/san/bin/kmag-plot $(UNIT_TESTS)
	@:

# run_tests FOLDERS,SERIES: build for the kernels SERIES, and run the tests in FOLDERS. ONLY=GLOB
# chooses files, such as cli/* or guest/*counting*.
define run_tests
	@scripts/deps.sh build draw lab test $(findstring arm64,$(2)) \
		$(if $(filter %-fp %-clang,$(2)),stress machine)
	@+$(BUILD) test-programs $(2:%=lab-%)
	@tests/run.sh '$(1)' '$(or $(ONLY),*)'
endef

check:
	$(call run_tests,unit cli,$(firstword $(SERIES)))

test:
	$(call run_tests,unit cli vm guest,$(SERIES))

test-accuracy:
	$(call run_tests,accuracy,$(SERIES))

MATRIX_SERIES ?= 6.12 6.1 6.12-rt 7.x 6.12-fp 6.12-clang 6.12-arm64 6.12-rt-arm64
test-matrix: export MATRIX = 1
test-matrix: override SERIES = $(MATRIX_SERIES)
test-matrix:
	$(call run_tests,guest accuracy,$(SERIES))

# ONLY=GLOB chooses among the files of tests/machine, which say what kernels they need.
test-machine:
	@scripts/deps.sh build draw lab test stress machine
	@+$(BUILD) tools build/san/bin/kmag-plot $(GUEST_PROGRAMS)
	@JOBS=1 tests/run.sh machine 'machine/$(or $(ONLY:machine/%=%),*)'

# ONLY chooses among the steps of tests/release/inside.sh.
test-release:
	@scripts/deps.sh release
	@tests/release/run.sh $(ONLY)

MINUTES ?= 10
ROUND ?= 0
stress:
	@scripts/deps.sh build draw lab stress
	@+$(BUILD) tools programs-stress
	@tests/stress/run.sh $(MINUTES) $(ROUND)

# The cost of a call is measured on more kernels than the rest, unless the user has chosen some.
bench: export COST_SERIES = $(SERIES) $(if $(filter file,$(origin SERIES)),7.x 6.12-arm64)
bench:
	@scripts/deps.sh build draw lab bench $(findstring arm64,$(COST_SERIES))
	@+$(BUILD) tools build/workload build/replay build/bpf-pairs $(COST_SERIES:%=lab-%)
	@tests/bench/run.sh '$(or $(ONLY),*)'

lint:
	@scripts/deps.sh build lab test lint
	@+$(BUILD) lint-all

# kmag.ko, the tests' modules and the guest's programs, for one of the lab's kernels.
GUEST_PROGRAMS := build/bin/kmag build/workload build/fentry
programs-%: $(GUEST_PROGRAMS)
	@mkdir -p build/lab/$*/bin && ln -sfr $^ build/lab/$*/bin

# Cross-compile in a tree of symlinks, since the outputs have the same names as the native ones.
programs-%-arm64: arm64-programs
	@mkdir -p build/lab/$*-arm64/bin && ln -sfr $(GUEST_PROGRAMS:%=build/arm64/%) build/lab/$*-arm64/bin

.PHONY: arm64-programs
arm64-programs:
	@mkdir -p build/arm64
	@ln -sfr Makefile include scripts tests user build/arm64
	@+root=$$(realpath $$(scripts/kernel.sh 6.12-arm64)/userland) && \
	PKG_CONFIG_SYSROOT_DIR=$$root PKG_CONFIG_LIBDIR=$$root/usr/lib/aarch64-linux-gnu/pkgconfig \
	$(MAKE) --no-print-directory -C build/arm64 CC="aarch64-linux-gnu-gcc-12 --sysroot=$$root" \
		$(GUEST_PROGRAMS)

KBUILD := scripts/kbuild.sh --if-changed
module-%:
	@kdir=$$(scripts/kernel.sh $*)/build && $(KBUILD) $$kdir build/lab/$*/kmag $(MODULE_SOURCES)

# The module needs a later kernel.
lab-5.10: programs-5.10
	@:

lab-%: programs-% module-%
	@kdir=$$(scripts/kernel.sh $*)/build && \
	$(KBUILD) $$kdir build/lab/$*/check $(MODULE_SOURCES) tests/check/* -- KMAG_CHECK=y && \
	$(KBUILD) $$kdir build/lab/$*/fixtures tests/modules/*

# Linked statically, so that starting them makes few kernel calls.
build/workload build/fentry: build/%: tests/workload/%.c
	@mkdir -p $(@D)
	@$(COMPILE) -static $< -o $@

BPF_FLAGS = -target bpf -mcpu=v3 -O2 -g -Wall -Wextra -idirafter /usr/include/x86_64-linux-gnu
build/pairs.bpf.o: tests/bench/bpf/pairs.bpf.c tests/bench/bpf/pairs.h
	@mkdir -p $(@D)
	@clang $(BPF_FLAGS) -c $< -o $@

build/bpf-pairs: tests/bench/bpf/loader.c tests/bench/bpf/pairs.h | build/pairs.bpf.o
	@$(COMPILE) $< -lbpf -o $@

build/san/%.o: %.c build/flags | $(SHIMS)
	@mkdir -p $(@D)
	@$(COMPILE) $(SANITIZE) $(if $(filter user/%,$<),,$(UNIT_FLAGS)) -c $< -o $@

build/san/user/util/own-paths.o: private KMAG_CFLAGS += $(call built_as,build/san/bin/kmag)

build/san/bin/kmag: $(SAN_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SANITIZE) $^ $(KMAG_LIBS) -o $@

# The unit tests' support.c replaces the functions of the log that print.
build/san/weak-log.o: build/san/user/util/log.o
	@objcopy --weaken $< $@

build/san/libkmag.a: build/san/tests/unit/support.o build/san/weak-log.o \
		     $(filter-out build/san/user/cmd/% %/util/log.o,$(SAN_OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS): build/unit/%: build/san/tests/unit/%.o build/san/libkmag.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(SANITIZE) $^ $(KMAG_LIBS) -lcmocka -o $@

C_FILES = $(shell find include kmod user tests -name '*.[ch]')
TIDY_FILES = $(SOURCES) $(wildcard tests/unit/*.c tests/fuzz/*.c tests/workload/*.c tests/bench/*.c) \
	     $(wildcard tests/bench/bpf/*.c) tests/native/native.c kmod/count/edge-table.c
SHELL_FILES = .ci/run $(shell find scripts tests -name '*.sh' -o -name '*.bash')

format:
	clang-format -i $(C_FILES)

.PHONY: lint-all lint-format lint-shell lint-tools
lint-all: lint-format lint-shell lint-tools $(SERIES:%=lint-module-%) $(TIDY_FILES:%=lint-c/%)
	@echo "lint: no findings"

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck -x $(SHELL_FILES)

# A folder may use only those before it.
TOOL_FOLDERS := util model input snapshot import debuginfo graph report layout record trace web \
		render explore cli cmd
lint-tools: $(OBJECTS)
	@tests/lint/layers.sh build/obj/user user $(TOOL_FOLDERS)
	@tests/lint/tools.sh build/obj/user user

lint-module-%:
	@tests/lint/module.sh $*

lint-c/tests/fuzz/fuzz.c: UNIT_FLAGS += -DPARSER='"snapshot"'

lint-c/%: % | $(SHIMS)
	@$(CC) $(KMAG_CFLAGS) $(if $(filter user/%,$<),,$(UNIT_FLAGS)) -O2 -Werror -S $< -o /dev/null
	@out=$$(clang-tidy --quiet $< -- $(KMAG_CFLAGS) $(if $(filter user/%,$<),,$(UNIT_FLAGS)) 2>&1) || \
		{ echo "$$out"; false; }

lint-c/%.bpf.c: %.bpf.c
	@clang $(BPF_FLAGS) -Werror -S $< -o /dev/null
	@out=$$(clang-tidy --quiet $< -- $(BPF_FLAGS) 2>&1) || { echo "$$out"; false; }

-include $(shell find build/san -name '*.d' 2>/dev/null)
