/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes all of kmag's temporary files and directories. */
#ifndef KMAG_UTIL_TEMPFILE_H
#define KMAG_UTIL_TEMPFILE_H

/* Returns @prefix, ten random hex digits and @suffix. The caller frees the name. */
char *tempfile_random_name(const char *prefix, const char *suffix);

/*
 * Creates a file in the directory @dir, to be renamed later. Returns its descriptor, or -1 with
 * errno. The file has no name, so nothing is left behind however kmag ends, and the mode of any
 * new file. Where the file system lacks O_TMPFILE, it is private and *@name is set; the caller
 * frees that.
 */
int tempfile_create(int dir, char **name);

/* Links a nameless file of tempfile_create() into @dir. Returns its name, or NULL with errno. */
char *tempfile_link(int fd, int dir);

/* Returns a private, nameless file in @dir for reading and writing, or -1 with errno. */
int tempfile_in_dir(int dir);

/* As tempfile_in_dir(), and these set the error. The one in TMPDIR is the invoking user's. */
int tempfile_in_tmpdir(void);
int tempfile_in_memory(void);

/*
 * Returns a new directory in TMPDIR, or NULL. The caller removes it and frees the name. Under
 * sudo only root can enter it: scripts work there as root, and would follow a user's symlink.
 */
char *tempfile_make_dir(void);

#endif
