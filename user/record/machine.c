// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "record/machine.h"
#include "util/intern.h"
#include "util/text.h"

#define FTRACE_ENABLED "/proc/sys/kernel/ftrace_enabled"
#define SIGNATURE_MARK "~Module signature appended~\n"

int check_privileges(const char **found)
{
	*found = "root";
	return geteuid() ? fail("recording needs root; use sudo, " VM_OFFER) : 0;
}

/* Returns 1 if the kernel has @option built in, 0 if not, or -1 if its .config is missing. */
static int config_has(const char *option)
{
	FILE *file = fopen(internf("/boot/config-%s", kernel_release()), "re");
	const char *wanted = internf("%s=y", option);
	char line[256];
	int has = 0;

	if (!file)
		file = fopen(internf("/lib/modules/%s/build/.config", kernel_release()), "re");
	if (!file)
		return -1;
	while (!has && fgets(line, sizeof(line), file))
		has = skip_prefix(line, wanted) != NULL;
	fclose(file);
	return has;
}

/* An option with a file is tested by that file, which works without the .config. */
struct kernel_option {
	const char *name, *file;
};

static int check_options(const struct kernel_option *needs, size_t nr)
{
	__autofree string_list lacking = {};

	for (size_t i = 0; i < nr; i++)
		if (needs[i].file ? access(needs[i].file, F_OK) && errno == ENOENT :
				    !config_has(needs[i].name))
			vec_push(&lacking, needs[i].name);
	if (!lacking.nr)
		return 0;
	return fail("this kernel lacks %s; boot a kernel that has that, " VM_OFFER,
		    join(&lacking, ", "));
}

int check_kernel_options(const char **found)
{
	static const struct kernel_option needs[] = {
		{ "CONFIG_FUNCTION_TRACER", FTRACE_ENABLED },
		{ "CONFIG_DYNAMIC_FTRACE" },
	};

	*found = internf("Linux %s has what kmag needs", kernel_release());
	return check_options(needs, ARRAY_SIZE(needs));
}

int check_module_options(const char **found)
{
	static const struct kernel_option needs[] = {
		{ "CONFIG_MODULES", "/proc/modules" },
		{ "CONFIG_DEBUG_FS", "/sys/kernel/debug" },
		{ "CONFIG_RELAY" },
		{ "CONFIG_CGROUPS" },
	};

	*found = internf("Linux %s has what the module needs", kernel_release());
	return check_options(needs, ARRAY_SIZE(needs));
}

int check_tracefs(const char **found)
{
	*found = tracefs_dir();
	return *found ?
		       0 :
		       fail("tracefs is not mounted; run: mount -t tracefs none /sys/kernel/tracing");
}

int check_ftrace_enabled(const char **found)
{
	*found = "not switched off";
	if (streq(first_line(FTRACE_ENABLED), "0"))
		return fail("ftrace is switched off; run: sysctl kernel.ftrace_enabled=1");
	return 0;
}

int check_headers(const char **found)
{
	*found = internf("/lib/modules/%s/build", kernel_release());
	if (access(internf("%s/Makefile", *found), F_OK) == 0)
		return 0;
	return fail("there are no headers in %s to build the module with; install linux-headers-%s",
		    *found, kernel_release());
}

int check_debugfs(const char **found)
{
	*found = debugfs_dir();
	return *found ?
		       0 :
		       fail("debugfs is not mounted; run: mount -t debugfs none /sys/kernel/debug");
}

/* Returns "none", "integrity" or "confidentiality". */
static const char *lockdown_level(void)
{
	const char *level = strchr(first_line("/sys/kernel/security/lockdown"), '[');

	return level ? intern_len(level + 1, strcspn(level + 1, "]")) : "none";
}

int check_lockdown(const char **found)
{
	*found = lockdown_level();
	if (!streq(*found, "confidentiality"))
		return 0;
	return fail(
		"kernel lockdown is at 'confidentiality', which forbids all tracing; boot with lockdown=integrity, " VM_OFFER);
}

int check_module(const char **found)
{
	*found = module_is_loaded("kmag") ? "loaded" : find_kmag_ko();
	return *found ?
		       0 :
		       fail("cannot find kmag.ko; install it with 'make install-dkms', build it for build/bin/kmag with 'make module', name it with --ko FILE, " VM_OFFER);
}

int fail_unsigned(const char *why)
{
	return fail(
		"%s. Sign kmag.ko with a key that the kernel trusts (mokutil --import KEY.der, then the kernel's scripts/sign-file sha256 KEY.priv KEY.der kmag.ko), " VM_OFFER,
		why);
}

static bool is_signed(const char *path)
{
	char tail[sizeof(SIGNATURE_MARK)] = "";
	FILE *file = fopen(path, "re");
	size_t len = sizeof(tail) - 1;
	bool found;

	if (!file)
		return false;
	found = !fseek(file, -(long)len, SEEK_END) && fread(tail, 1, len, file) == len &&
		streq(tail, SIGNATURE_MARK);
	fclose(file);
	return found;
}

int check_signing(const char **found)
{
	const char *path = find_kmag_ko();

	if (streq(lockdown_level(), "none") &&
	    !streq(first_line("/sys/module/module/parameters/sig_enforce"), "Y"))
		*found = "not required";
	else if (module_is_loaded("kmag"))
		*found = "required, and the module is loaded";
	else if (path && (is_signed(path) || !has_suffix(path, ".ko")))
		*found = "required; loading will show whether the key is trusted";
	else
		return fail_unsigned("this kernel loads only signed modules");
	return 0;
}
