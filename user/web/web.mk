# SPDX-License-Identifier: GPL-2.0-only
# The page's files go into the program as they are.

WEB_FILES := $(sort $(wildcard $(addprefix user/web/*.,html css js svg)))
WEB_OBJECTS := build/obj/user/render/assets.o build/san/user/render/assets.o

# The folder itself changes when a file comes or goes.
$(WEB_OBJECTS): user/web $(WEB_FILES)
$(WEB_OBJECTS) lint-c/user/render/assets.c: private KMAG_CFLAGS += \
	-DWEB_FILES=$(shell echo $(notdir $(WEB_FILES)) | tr ' ' ,)
