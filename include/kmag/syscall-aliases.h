/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * On x86, SYSCALL_DEFINE0() gives one function three names, and ftrace knows it by only one of
 * them. A system call with arguments has a separate function for each name, so the names alone do
 * not tell which are aliases. See arch/x86/include/asm/syscall_wrapper.h.
 */
#ifndef KMAG_SYSCALL_ALIASES_H
#define KMAG_SYSCALL_ALIASES_H

#define KMAG_SYSCALL_NAMES 3

/* clang-format off */
#define KMAG_ALIASES(name) { "__do_" #name, "__ia32_" #name, "__x64_" #name }

/* The names of a row are in the order in which kallsyms prefers them. */
static const char *const kmag_syscall_aliases[][KMAG_SYSCALL_NAMES] = {
	KMAG_ALIASES(compat_sys_rt_sigreturn),
	KMAG_ALIASES(compat_sys_sigreturn),
	KMAG_ALIASES(compat_sys_x32_rt_sigreturn),
	KMAG_ALIASES(sys_fork),
	KMAG_ALIASES(sys_getegid),
	KMAG_ALIASES(sys_getegid16),
	KMAG_ALIASES(sys_geteuid),
	KMAG_ALIASES(sys_geteuid16),
	KMAG_ALIASES(sys_getgid),
	KMAG_ALIASES(sys_getgid16),
	KMAG_ALIASES(sys_getpgrp),
	KMAG_ALIASES(sys_getpid),
	KMAG_ALIASES(sys_getppid),
	KMAG_ALIASES(sys_gettid),
	KMAG_ALIASES(sys_getuid),
	KMAG_ALIASES(sys_getuid16),
	KMAG_ALIASES(sys_inotify_init),
	KMAG_ALIASES(sys_munlockall),
	KMAG_ALIASES(sys_ni_syscall),
	KMAG_ALIASES(sys_pause),
	KMAG_ALIASES(sys_restart_syscall),
	KMAG_ALIASES(sys_rseq_slice_yield),
	KMAG_ALIASES(sys_rt_sigreturn),
	KMAG_ALIASES(sys_sched_yield),
	KMAG_ALIASES(sys_setsid),
	KMAG_ALIASES(sys_sgetmask),
	KMAG_ALIASES(sys_sync),
	KMAG_ALIASES(sys_uprobe),
	KMAG_ALIASES(sys_uretprobe),
	KMAG_ALIASES(sys_vfork),
	KMAG_ALIASES(sys_vhangup),
};
/* clang-format on */

#endif
