# SPDX-License-Identifier: GPL-2.0-only
obj-m := kmag.o
kmag-y := $(addprefix kmod/, \
	archive.o arena.o branches.o chains.o channel.o cpus.o debugfs.o device.o edges.o events.o \
	fetch.o filter.o follow.o fprobe.o handoff.o hook.o learn.o main.o memory.o modules.o \
	names.o params.o pin.o points.o power.o probes.o ptrset.o recording.o ring.o scope.o \
	shadow.o snapshot.o stream.o table.o tracer.o tree.o unwind.o walk.o works.o)
kmag-$(CONFIG_LIVEPATCH) += kmod/livepatch.o
kmag-$(CONFIG_X86_64) += $(addprefix kmod/x86/, direct.o frames.o jumps.o quick.o trampoline.o)
kmag-$(CONFIG_ARM64) += $(addprefix kmod/arm64/, frames.o image.o)

ccflags-y := -I$(src)/include -I$(src)/kmod -include $(src)/kmod/compat.h

# What compat.h cannot find out by itself.
kmag_has = $(if $(shell grep -sw '$(1)' $(srctree)/$(2)),-DKMAG_HAVE_$(3))
ccflags-y += $(call kmag_has,pcpu_hot,arch/x86/include/asm/current.h,PCPU_HOT)
ccflags-y += $(call kmag_has,ftrace_set_filter_ips,include/linux/ftrace.h,FILTER_IPS)
ccflags-y += $(call kmag_has,bucket_expiry,include/trace/events/timer.h,BUCKET_EXPIRY)
ccflags-y += $(call kmag_has,was_armed,include/trace/events/timer.h,WAS_ARMED)
ccflags-y += $(call kmag_has,u64 clone_flags,include/trace/events/task.h,U64_CLONE_FLAGS)

# Linux 6.1.0 to 6.1.8 declare this without exporting it. An unbuilt tree has no list of exports.
kmag_exports := $(wildcard $(objtree)/Module.symvers)
ifneq ($(kmag_exports),)
ccflags-y += $(if $(shell grep -w ftrace_free_filter $(kmag_exports)),,-DKMAG_LACKS_FREE_FILTER)
endif

# The hook must not hook itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)

# The numbers that the assembly needs from C.
targets += kmod/x86/offsets.s
clean-files += kmod/x86/offsets.h
$(obj)/kmod/x86/trampoline.o: $(obj)/kmod/x86/offsets.h
$(obj)/kmod/x86/offsets.h: $(obj)/kmod/x86/offsets.s FORCE
	$(call filechk,offsets,KMAG_OFFSETS_H)
asflags-y := -I$(obj)/kmod/x86 -I$(src)/kmod

# The tests' build, which compares every chain with the unwinder.
kmag-$(KMAG_CHECK) += check.o
ccflags-$(KMAG_CHECK) += -DKMAG_CHECK
