/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RECORD_VM_H
#define KMAG_RECORD_VM_H

#include <stdio.h>

#include "profile/profile.h"

#define VM_DEFAULT_KERNEL "6.12"

int vm_record(const char *kernel, const string_list *arguments, FILE **recording);

#endif
