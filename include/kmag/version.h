/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_VERSION_H
#define KMAG_VERSION_H

#define KMAG_VERSION "1.0"

#endif
