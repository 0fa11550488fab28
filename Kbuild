# SPDX-License-Identifier: GPL-2.0-only
obj-m := kmag.o
kmag-y := $(addprefix kmod/, archive.o branches.o chains.o channel.o debugfs.o device.o filter.o \
			     follow.o handoff.o hook.o jumps.o learn.o main.o modules.o names.o params.o \
			     probes.o ptrset.o recording.o scope.o shadow.o snapshot.o stream.o \
			     table.o tree.o unwind.o walk.o works.o)

ccflags-y := -I$(src)/include -include $(src)/kmod/compat.h

# The hook must not hook itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)

# The tests' build, which compares every chain with the unwinder.
kmag-$(KMAG_CHECK) += check.o
ccflags-$(KMAG_CHECK) += -DKMAG_CHECK
