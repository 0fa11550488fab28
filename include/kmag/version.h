/* SPDX-License-Identifier: GPL-2.0-only */
/* The version of the module and the tools. */
#ifndef KMAG_VERSION_H
#define KMAG_VERSION_H

#define KMAG_VERSION "1.0"

#endif
