# SPDX-License-Identifier: GPL-2.0-only
#
#   make fuzz [MINUTES=10] [ONLY=ftrace]    each parser in turn, from its seeds

PARSERS := snapshot ftrace perf bpf bcc hist folded trace-cmd symmap patch
FUZZERS := $(PARSERS) dwarf-lines
FUZZ_COMPILE = clang $(KMAG_CFLAGS) -O1 -g $(SANITIZE) -MMD -MP
# support.c comes first, so that its functions replace those of the log.
FUZZ_OBJECTS := $(patsubst %.c,build/fuzz/obj/%.o, \
	tests/unit/support.c $(filter-out user/cmd/%,$(SOURCES)))
FUZZ_LINE_OBJECTS := $(patsubst %,build/fuzz/obj/%.o, \
	user/debuginfo/line-table user/util/base tests/unit/line-text tests/unit/support)

.PHONY: fuzz
fuzz:
	@scripts/deps.sh build fuzz
	@+$(BUILD) $(addprefix build/fuzz/bin/,$(or $(ONLY),$(FUZZERS)))
	@tests/fuzz/run.sh $(MINUTES) $(or $(ONLY),$(FUZZERS))

build/fuzz/obj/%.o: %.c build/flags
	@mkdir -p $(@D)
	@$(FUZZ_COMPILE) -fsanitize=fuzzer-no-link -c $< -o $@

$(PARSERS:%=build/fuzz/bin/%): build/fuzz/bin/%: tests/fuzz/fuzz.c $(FUZZ_OBJECTS)
	@mkdir -p $(@D)
	@$(FUZZ_COMPILE) -fsanitize=fuzzer -DPARSER='"$*"' $^ $(KMAG_LIBS) \
		-Wl,--allow-multiple-definition -o $@

build/fuzz/bin/dwarf-lines: tests/fuzz/dwarf-lines.c $(FUZZ_LINE_OBJECTS)
	@mkdir -p $(@D)
	@$(FUZZ_COMPILE) -fsanitize=fuzzer $^ -o $@

-include $(FUZZ_OBJECTS:.o=.d) $(FUZZ_LINE_OBJECTS:.o=.d)
