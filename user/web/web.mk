# SPDX-License-Identifier: GPL-2.0-only
# The web page's files are embedded in the program unchanged.

WEB_FILES := $(sort $(wildcard $(addprefix user/web/*.,html css js svg)))
WEB_OBJECTS := $(patsubst %,build/%/user/render/html/assets.o,obj san fuzz/obj)

# Depend on the folder too: its time changes when a file is added or removed.
$(WEB_OBJECTS): user/web $(WEB_FILES)
$(WEB_OBJECTS) lint-c/user/render/html/assets.c: private KMAG_CFLAGS += \
	-DWEB_FILES=$(shell echo $(notdir $(WEB_FILES)) | tr ' ' ,)
