// SPDX-License-Identifier: GPL-2.0-only
/* The module's one global mutex, in a file of its own so that every folder can use it. */
#include "base/mutex.h"

DEFINE_MUTEX(kmag_lock);
