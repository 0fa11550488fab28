# SPDX-License-Identifier: GPL-2.0-only
# The page's files go into the program as they are.

WEB_FILES := $(sort $(wildcard $(addprefix user/web/*.,html css js svg)))
WEB_OBJECTS := $(patsubst %,build/%/user/render/html/assets.o,obj san fuzz/obj)

# The folder itself changes when a file comes or goes.
$(WEB_OBJECTS): user/web $(WEB_FILES)
$(WEB_OBJECTS) lint-c/user/render/html/assets.c: private KMAG_CFLAGS += \
	-DWEB_FILES=$(shell echo $(notdir $(WEB_FILES)) | tr ' ' ,)
