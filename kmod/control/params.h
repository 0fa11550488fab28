/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_CONTROL_PARAMS_H
#define KMAG_CONTROL_PARAMS_H

#include "recording/recording.h"

/* The recording that the parameters describe. Under kmag_lock; NULL outside init..exit. */
extern struct kmag_recording *kmag_params_recording;

int kmag_params_init(void);
void kmag_params_exit(void);
int kmag_params_yield(void);
void kmag_params_reclaim(void);

#endif
