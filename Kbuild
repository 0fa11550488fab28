# SPDX-License-Identifier: GPL-2.0-only
obj-m := kmag.o

# A folder uses only itself and the folders above it here; main.c uses them all.
kmag-y := $(addprefix kmod/base/, arena.o comm.o ftrace-failure.o glob-list.o lockdown.o \
	memory.o mutex.o ptrset.o relay-files.o tracepoints.o)
kmag-y += $(addprefix kmod/symbols/, edge-set.o module-map.o namer.o)
kmag-$(CONFIG_ARM64) += kmod/symbols/vmlinux-arm64.o
kmag-y += kmod/unwind/stack-symbols.o
kmag-$(CONFIG_X86_64) += $(addprefix kmod/unwind/, call-sites-x86.o frames-x86.o)
kmag-$(CONFIG_ARM64) += kmod/unwind/frames-arm64.o
kmag-y += $(addprefix kmod/count/, active-table.o callback.o clock.o cpu-counts.o \
	edge-archive.o edge-table.o ftrace-filter.o irq-context.o named-hook.o)
kmag-$(CONFIG_LIVEPATCH) += kmod/count/livepatch.o
kmag-y += $(addprefix kmod/chains/, call-ring.o chain-callback.o chain-slowpath.o chain-state.o \
	chain-tree.o dump.o fastpath-cache.o handoff-probes.o queue-functions.o shadow-pool.o \
	shadow-stack.o stack-chain.o task-names.o task-switch.o unwind-insert.o)
kmag-$(CONFIG_X86_64) += $(addprefix kmod/x86/, chain-trampoline.o direct.o pair-trampoline.o \
	ring-trampoline.o)
kmag-y += $(addprefix kmod/times/, dump.o hidden-overhead.o sampler.o task-times.o \
	time-state.o wait-table.o)
kmag-y += $(addprefix kmod/flight/, console.o dump.o flight-state.o ring-reader.o task-marks.o \
	triggers.o)
kmag-y += $(addprefix kmod/scope/, softirq.o task-scope.o wakeups.o workqueue.o)
kmag-y += $(addprefix kmod/intervals/, interval-stream.o line-channel.o)
kmag-y += $(addprefix kmod/trace/, call-trees.o cpu-writer.o event-ring.o event-writer.o \
	fetch-interpreter.o fprobe.o kprobes.o module-hold.o point-batch.o retention.o slab-probes.o \
	slab-watch.o speculation.o traced-modules.o tracer-setup.o)
kmag-$(CONFIG_NET) += $(addprefix kmod/trace/, drop-probe.o packet.o)
kmag-y += $(addprefix kmod/recording/, cpu-hotplug.o engine.o irq-hooks.o module-notifier.o \
	power.o recording.o snapshot-file.o)
kmag-$(CONFIG_LIVEPATCH) += kmod/recording/livepatch-scan.o
kmag-y += $(addprefix kmod/control/, debugfs.o device.o params.o trace-ioctl.o)
kmag-y += kmod/main.o

ccflags-y := -I$(src)/include -I$(src)/kmod -include $(src)/kmod/compat.h

# Features that compat.h cannot test with the preprocessor: look for a word in a kernel header.
kmag_has = $(if $(shell grep -sw '$(1)' $(srctree)/$(2)),-DKMAG_HAVE_$(3))
ccflags-y += $(call kmag_has,kmsg_dump_detail,include/linux/kmsg_dump.h,DUMP_DETAIL)
ccflags-y += $(call kmag_has,pcpu_hot,arch/x86/include/asm/current.h,PCPU_HOT)
ccflags-y += $(call kmag_has,ftrace_set_filter_ips,include/linux/ftrace.h,FILTER_IPS)
ccflags-y += $(call kmag_has,bucket_expiry,include/trace/events/timer.h,BUCKET_EXPIRY)
ccflags-y += $(call kmag_has,was_armed,include/trace/events/timer.h,WAS_ARMED)
ccflags-y += $(call kmag_has,hrtimer_setup,include/linux/hrtimer.h,HRTIMER_SETUP)
ccflags-y += $(call kmag_has,sched_delayed,include/linux/sched.h,SCHED_DELAYED)
ccflags-y += $(call kmag_has,u64 clone_flags,include/trace/events/task.h,U64_CLONE_FLAGS)
ccflags-y += $(call kmag_has,rx_sk,include/trace/events/skb.h,RX_SK)
ccflags-y += $(call kmag_has,const struct sock .rx_sk,include/trace/events/skb.h,CONST_RX_SK)

# Linux 6.1.0 to 6.1.8 declare ftrace_free_filter() without exporting it. A tree that has not been
# built has no list of exports to check.
kmag_exports := $(wildcard $(objtree)/Module.symvers)
ifneq ($(kmag_exports),)
ccflags-y += $(if $(shell grep -w ftrace_free_filter $(kmag_exports)),,-DKMAG_LACKS_FREE_FILTER)
endif

# kmag's own functions must not be traceable, or the callback would call itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)

# Generate offsets.h, the constants that the trampolines need from C.
targets += kmod/x86/offsets.s
clean-files += kmod/x86/offsets.h
$(patsubst %,$(obj)/kmod/x86/%-trampoline.o,chain pair ring): $(obj)/kmod/x86/offsets.h
$(obj)/kmod/x86/offsets.h: $(obj)/kmod/x86/offsets.s FORCE
	$(call filechk,offsets,KMAG_OFFSETS_H)
asflags-y := -I$(obj)/kmod/x86 -I$(src)/kmod

# The tests' build, which compares every chain with the unwinder.
kmag-$(KMAG_CHECK) += check.o
ccflags-$(KMAG_CHECK) += -DKMAG_CHECK
asflags-$(KMAG_CHECK) += -DKMAG_CHECK
