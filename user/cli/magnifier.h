/* SPDX-License-Identifier: GPL-2.0-only */
/* The file names of kernel-magnifier, whose two verbs kmag also offers. */
#ifndef KMAG_CLI_MAGNIFIER_H
#define KMAG_CLI_MAGNIFIER_H

#define MAGNIFIER_RECORDING "kernel-magnifier.data"
#define MAGNIFIER_IMAGE "kernel-magnifier.pdf"
#define MAGNIFIER_HISTOGRAM "kernel-function-calls-sorted.png"
#define MAGNIFIER_MAP "symbol-filepath.map"

#endif
