# SPDX-License-Identifier: GPL-2.0-only
obj-m := kmag.o
kmag-y := $(addprefix kmod/, archive.o channel.o debugfs.o device.o filter.o follow.o hook.o \
			     main.o modules.o names.o params.o recording.o scope.o snapshot.o \
			     stream.o table.o taskset.o)

ccflags-y := -I$(src)/include -include $(src)/kmod/compat.h

# The hook must not hook itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
