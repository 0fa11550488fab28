/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the last calls to the console when the kernel oopses or panics. */
#ifndef KMAG_FLIGHT_CONSOLE_H
#define KMAG_FLIGHT_CONSOLE_H

struct kmag_flight;

int kmag_console_attach(struct kmag_flight *flight);
void kmag_console_detach(struct kmag_flight *flight);

#endif
