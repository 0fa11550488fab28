// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "util/error.h"
#include "util/intern.h"
#include "util/invoker.h"
#include "util/text.h"

struct credentials {
	uid_t uid;
	gid_t gid;
	int nr_groups;
	gid_t *groups;
};

static struct credentials root, user;
static const char *user_name; /* NULL until look_up() has filled @root and @user */

static bool is_under_sudo(void)
{
	const char *uid = getenv("SUDO_UID");

	return user_name || (!geteuid() && uid && *uid && !streq(uid, "0"));
}

static int look_up(void)
{
	int most = sysconf(_SC_NGROUPS_MAX);
	const struct passwd *account;
	u64 uid, gid;

	/* Refuse an id of -1, which means "no change" to the kernel. */
	if (!parse_u64(getenv("SUDO_UID") ?: "", 10, &uid) || uid >= UINT32_MAX ||
	    !parse_u64(getenv("SUDO_GID") ?: "", 10, &gid) || gid >= UINT32_MAX)
		return fail("SUDO_UID and SUDO_GID name no user to write files as; unset SUDO_UID");

	root = (struct credentials){ 0, getegid(), 0, xcalloc(most, sizeof(gid_t)) };
	root.nr_groups = getgroups(most, root.groups);
	user = (struct credentials){ uid, gid, most, xcalloc(most, sizeof(gid_t)) };
	account = getpwuid(uid);
	user_name = account ? intern(account->pw_name) : internf("user %u", user.uid);
	if (!account || getgrouplist(account->pw_name, gid, user.groups, &user.nr_groups) < 0)
		user.nr_groups = 0;
	return 0;
}

/*
 * Changes the effective ids. setfsuid() would keep CAP_SYS_PTRACE, and with it access to other
 * processes' files through the links in /proc/PID.
 */
int invoker_enter(void)
{
	if (!is_under_sudo())
		return 0;
	if (!user_name && look_up())
		return -1;
	if (!setgroups(user.nr_groups, user.groups) && !setegid(user.gid) && !seteuid(user.uid))
		return 0;
	invoker_leave();
	return fail("cannot become %s, the user behind sudo, to write files: %m; unset SUDO_UID",
		    user_name);
}

void invoker_leave(void)
{
	int error = errno;

	if (!user_name)
		return;
	/* This cannot fail: a process may always return to its real ids. */
	if (seteuid(root.uid) || setegid(root.gid))
		abort();
	setgroups(root.nr_groups, root.groups);
	errno = error;
}

const char *invoker_name(void)
{
	return user_name;
}
