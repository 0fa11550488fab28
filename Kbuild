# SPDX-License-Identifier: GPL-2.0-only
obj-m := kmag.o
kmag-y := $(addprefix kmod/, archive.o debugfs.o filter.o hook.o main.o modules.o \
			     names.o params.o recording.o snapshot.o table.o)

ccflags-y := -I$(src)/include -include $(src)/kmod/compat.h

# The hook must not hook itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
