// SPDX-License-Identifier: GPL-2.0-only
/* workload KIND COUNT [ARGUMENT...]: known loads for the demo, the tests and the benchmark. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MUST(call) must(call, #call)
#define BLOCK 4096

static _Alignas(BLOCK) char buffer[BLOCK];

static int must(long result, const char *call)
{
	if (result < 0)
		err(1, "%s", call);
	return (int)result;
}

static int bound_socket(int type, struct sockaddr_in *address)
{
	int fd = MUST(socket(AF_INET, type, 0));
	socklen_t size = sizeof(*address);

	*address = (struct sockaddr_in){ .sin_family = AF_INET };
	address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	MUST(bind(fd, (struct sockaddr *)address, size));
	MUST(getsockname(fd, (struct sockaddr *)address, &size));
	return fd;
}

static void call_getppid(long count, char **unused)
{
	while (count--)
		syscall(SYS_getppid);
}

/* Requests and replies between two processes. */
static void tcp(long count, char **unused)
{
	struct sockaddr_in address;
	int listener = bound_socket(SOCK_STREAM, &address), fd, on = 1;

	MUST(listen(listener, 1));
	if (MUST(fork()) == 0) {
		fd = MUST(accept(listener, NULL, NULL));
		while (MUST(recv(fd, buffer, 1000, MSG_WAITALL)))
			MUST(send(fd, buffer, 1000, 0));
		_exit(0);
	}
	fd = MUST(socket(AF_INET, SOCK_STREAM, 0));
	MUST(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
	MUST(connect(fd, (struct sockaddr *)&address, sizeof(address)));
	while (count--) {
		MUST(send(fd, buffer, 1000, 0));
		MUST(recv(fd, buffer, 1000, MSG_WAITALL));
	}
	close(fd);
	MUST(wait(NULL));
}

static void files(long count, char **arguments)
{
	const char *path = arguments[0];

	while (count--) {
		int fd = MUST(open(path, O_RDWR | O_CREAT | O_TRUNC, 0600));

		MUST(write(fd, buffer, BLOCK));
		MUST(pread(fd, buffer, BLOCK, 0));
		close(fd);
		MUST(unlink(path));
	}
}

static void forks(long count, char **unused)
{
	while (count--) {
		if (MUST(fork()) == 0)
			_exit(0);
		MUST(wait(NULL));
	}
}

static void *getppid_thread(void *count)
{
	call_getppid(*(long *)count, NULL);
	return NULL;
}

/* 3 times COUNT getppid calls: in this thread and in two more. */
static void threads(long count, char **unused)
{
	pthread_t others[2];

	for (int i = 0; i < 2; i++)
		MUST(-pthread_create(&others[i], NULL, getppid_thread, &count));
	call_getppid(count, NULL);
	for (int i = 0; i < 2; i++)
		pthread_join(others[i], NULL);
}

static void *crowd_thread(void *barrier)
{
	pthread_barrier_wait(barrier);
	return NULL;
}

/* COUNT threads, which all sleep until the last has started. */
static void crowd(long count, char **unused)
{
	static pthread_barrier_t barrier;
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
	pthread_barrier_init(&barrier, NULL, count + 1);
	while (count--)
		MUST(-pthread_create(&thread, &small, crowd_thread, &barrier));
	crowd_thread(&barrier);
}

/* 9 times COUNT getppid calls: threads() in this process, a child and a grandchild. */
static void family(long count, char **unused)
{
	for (int i = 0; i < 2 && MUST(fork()) == 0; i++)
		continue;
	threads(count, NULL);
	wait(NULL);
}

/* As "family", once the FIFO that the argument names is opened for writing. */
static void daemon_family(long count, char **arguments)
{
	close(MUST(open(arguments[0], O_RDONLY)));
	family(count, NULL);
}

/* For each cgroup.procs file: move there, and call getppid COUNT times, then 10 times that... */
static void wander(long count, char **files)
{
	for (; *files; files++, count *= 10) {
		int fd = MUST(open(*files, O_WRONLY));

		MUST(write(fd, "0", 1));
		close(fd);
		call_getppid(count, NULL);
	}
}

/* With a real-time priority, this preempts the CPU's other tasks all the time. */
static void naps(long count, char **arguments)
{
	while (count--)
		MUST(usleep(500));
}

/*
 * Change between CPUs 0 and 1, which happens inside the system call, and sleep on each. The
 * argument is a file such as tracing_on, which gets a 1 before and a 0 after.
 */
static void migrates(long count, char **arguments)
{
	int fd = MUST(open(arguments[0], O_WRONLY));

	MUST(write(fd, "1", 1));
	while (count--) {
		cpu_set_t cpus;

		CPU_ZERO(&cpus);
		CPU_SET(count % 2, &cpus);
		MUST(sched_setaffinity(0, sizeof(cpus), &cpus));
		MUST(usleep(20000));
	}
	MUST(write(fd, "0", 1));
	close(fd);
}

/* Load and unload each module in turn; the arguments are pairs of a file and a name. */
static void reload(long count, char **arguments)
{
	while (count--) {
		for (char **module = arguments; *module; module += 2) {
			int fd = MUST(open(module[0], O_RDONLY));

			MUST(syscall(SYS_finit_module, fd, "", 0));
			MUST(syscall(SYS_delete_module, module[1], 0));
			close(fd);
		}
	}
}

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void time_getppid(long count, char **unused)
{
	long start = now_ns();

	call_getppid(count, NULL);
	printf("%ld\n", now_ns() - start);
}

/* Twice COUNT task switches, on one CPU. Prints their nanoseconds. */
static void switches(long count, char **unused)
{
	int ends[2], child;
	long start;

	MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	child = MUST(fork()) == 0;
	start = now_ns();
	while (count--) {
		if (!child)
			MUST(write(ends[child], buffer, 1));
		MUST(read(ends[child], buffer, 1));
		if (child)
			MUST(write(ends[child], buffer, 1));
	}
	if (!child)
		printf("%ld\n", now_ns() - start);
	wait(NULL);
}

/* Read the start of a file, through the page cache or, after the word "direct", past it. */
static void reads(long count, char **arguments)
{
	int fd = MUST(open(arguments[0], O_RDONLY | (arguments[1] ? O_DIRECT : 0)));

	while (count--)
		MUST(pread(fd, buffer, BLOCK, 0));
	close(fd);
}

/* Read the first page of a file again and again, and near the end once a page that is not cached. */
static void one_miss(long count, char **arguments)
{
	int fd = MUST(open(arguments[0], O_RDONLY));

	for (long i = 0; i < count; i++)
		MUST(pread(fd, buffer, BLOCK, i == count - count / 10 ? 1000 * BLOCK : 0));
	close(fd);
}

/* Write the second argument to the file that the first names. */
static void tell(long count, char **arguments)
{
	int fd = MUST(open(arguments[0], O_WRONLY));

	while (count--)
		MUST(write(fd, arguments[1], strlen(arguments[1])));
	close(fd);
}

/* Traffic and file calls between two "park" commands. The argument is the fixture's file. */
static void parked(long count, char **arguments)
{
	tell(1, (char *[]){ arguments[0], "park" });
	tcp(count, NULL);
	files(count, (char *[]){ "/run/parked" });
	tell(1, (char *[]){ arguments[0], "park" });
}

/* Traffic, file calls and forks, with the fixture's "rare" command around each as a mark. */
static void marked(long count, char **arguments)
{
	char *mark[] = { arguments[0], "rare" };

	tell(1, mark);
	tcp(count, NULL);
	tell(1, mark);
	files(2 * count, (char *[]){ "/run/marked" });
	tell(1, mark);
	forks(count / 5, NULL);
	tell(1, mark);
}

/* The benchmark's loop of pipe, UDP, open and mmap calls. Prints its nanoseconds. */
static void mixed(long count, char **unused)
{
	struct sockaddr_in address;
	int udp = bound_socket(SOCK_DGRAM, &address), pipe_ends[2];
	long start;

	MUST(pipe(pipe_ends));
	MUST(connect(udp, (struct sockaddr *)&address, sizeof(address)));
	start = now_ns();
	while (count--) {
		char *page = mmap(NULL, BLOCK, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		*page = 1;
		MUST(munmap(page, BLOCK));
		MUST(write(pipe_ends[1], buffer, 64));
		MUST(read(pipe_ends[0], buffer, 64));
		MUST(send(udp, buffer, 64, 0));
		MUST(recv(udp, buffer, 64, 0));
		close(MUST(open("/dev/null", O_RDONLY)));
	}
	printf("%ld\n", now_ns() - start);
}

/* Try to mount a tmpfs with the given options, which the kernel must refuse. */
static void bad_mount(long count, char **arguments)
{
	while (count--)
		if (!mount("none", "/mnt", "tmpfs", 0, arguments[0]))
			errx(1, "the options were taken");
}

/* Requests that the kernel must refuse, each for another reason. */
static void refused(long count, char **unused)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .sample_type = 1ULL << 62 };
	struct perf_event_attr short_attr = { .size = 8 };
	int tcp = MUST(socket(AF_INET, SOCK_STREAM, 0)), number = 1000;

	while (count--)
		if (!setsockopt(tcp, IPPROTO_TCP, TCP_KEEPCNT, &number, sizeof(number)) ||
		    !setsockopt(tcp, IPPROTO_TCP, TCP_NODELAY, &number, 1) ||
		    !ioctl(MUST(open("/dev/null", O_RDONLY)), TIOCMGET, &number) ||
		    syscall(SYS_perf_event_open, &short_attr, 0, -1, -1, 0) >= 0 ||
		    syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) >= 0)
			errx(1, "a bad request was taken");
}

/* Reads, of which one fails, and one waits for as many seconds as the argument says. */
static void odd_reads(long count, char **arguments)
{
	struct itimerspec wait = { .it_value.tv_sec = strtol(arguments[0], NULL, 10) };
	int zero = MUST(open("/dev/zero", O_RDONLY)), directory = MUST(open("/", O_RDONLY));
	int timer = MUST(timerfd_create(CLOCK_MONOTONIC, 0));

	for (long i = 0; i < count; i++) {
		int fd = i == count / 3 ? directory : i == count / 2 ? timer : zero;

		if (fd == timer)
			MUST(timerfd_settime(timer, 0, &wait, NULL));
		if ((read(fd, buffer, 8) < 0) != (fd == directory))
			errx(1, "read number %ld went otherwise", i);
	}
}

static void mkdirs(long count, char **arguments)
{
	while (count--) {
		snprintf(buffer, sizeof(buffer), "%s/%ld", arguments[0], count);
		MUST(mkdirat(AT_FDCWD, buffer, 0755));
	}
}

/* Echo requests on the loopback device, of 100, 200, 300... bytes. */
static void pings(long count, char **unused)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int fd = MUST(socket(AF_INET, SOCK_RAW, IPPROTO_ICMP));
	const char request[BLOCK] = { 8, 0, (char)0xf7, (char)0xff };

	for (long i = 1; i <= count && 100 * i <= BLOCK; i++)
		MUST(sendto(fd, request, 100 * i, 0, (struct sockaddr *)&address, sizeof(address)));
}

/* One connection, over which as many bytes are sent as each argument says. */
static void sends(long count, char **arguments)
{
	struct sockaddr_in address;
	int listener = bound_socket(SOCK_STREAM, &address), client, server;

	MUST(listen(listener, 1));
	client = MUST(socket(AF_INET, SOCK_STREAM, 0));
	MUST(connect(client, (struct sockaddr *)&address, sizeof(address)));
	server = MUST(accept(listener, NULL, NULL));
	for (long i = 0; i < count && arguments[i]; i++) {
		size_t size = strtoul(arguments[i], NULL, 10) % BLOCK;

		MUST(send(client, buffer, size, 0));
		MUST(recv(server, buffer, size, MSG_WAITALL));
	}
	close(client);
	close(server);
	close(listener);
}

/* Sleeps, changes of CPU, files and traffic, all in one task. The argument is as for migrates(). */
static void tour(long count, char **arguments)
{
	tell(1, (char *[]){ arguments[0], "1" });
	call_getppid(1, NULL);
	migrates(count, (char *[]){ "/dev/null" });
	files(count, (char *[]){ "/run/tour" });
	while (count--)
		sends(2, (char *[]){ "100", "1000" });
	call_getppid(1, NULL);
	tell(1, (char *[]){ arguments[0], "0" });
}

/* A clock that runs only while this thread is off the CPU. */
static long waited_ns(void)
{
	struct timespec ran;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
	return now_ns() - (ran.tv_sec * 1000000000L + ran.tv_nsec);
}

/* Print how long the thread has waited since *@start, and start again. */
static void lap(const char *name, long *start)
{
	printf("%s %ld\n", name, waited_ns() - *start);
	*start = waited_ns();
}

/*
 * Spend COUNT milliseconds in each of five ways, and print the nanoseconds of each. The arguments are a file
 * to lock and a slow block device.
 */
static void slow(long count, char **arguments)
{
	static char copied[1 << 20];
	int device = MUST(open(arguments[1], O_RDONLY | O_DIRECT));
	int ours = MUST(open(arguments[0], O_RDWR | O_CREAT, 0600));
	int theirs = MUST(open(arguments[0], O_RDWR)), ends[2];
	long first = now_ns(), start, ns = count * 1000000;

	MUST(write(ours, copied, sizeof(copied)));
	MUST(pipe(ends));
	MUST(flock(theirs, LOCK_EX));
	if (MUST(fork()) == 0) {
		MUST(prctl(PR_SET_NAME, "the other"));
		MUST(poll(NULL, 0, 2 * (int)count));
		MUST(write(ends[1], buffer, 1));
		MUST(poll(NULL, 0, (int)count));
		MUST(flock(theirs, LOCK_UN));
		_exit(0);
	}
	start = waited_ns();
	MUST(usleep(1000 * count));
	lap("sleep", &start);
	MUST(read(ends[0], buffer, 1));
	lap("pipe", &start);
	MUST(flock(ours, LOCK_EX));
	lap("lock", &start);
	while (waited_ns() - start < ns)
		MUST(read(device, buffer, BLOCK));
	lap("disk", &start);
	for (start = now_ns(); now_ns() - start < ns;)
		MUST(pread(ours, copied, sizeof(copied), 0));
	printf("copy %ld\n", now_ns() - start);
	MUST(wait(NULL));
	printf("all %ld\n", now_ns() - first);
}

/* Under each name in turn, call getppid COUNT times, then twice that, three times... */
static void renames(long count, char **names)
{
	for (long i = 0; names[i]; i++) {
		MUST(prctl(PR_SET_NAME, names[i]));
		call_getppid((i + 1) * count, NULL);
	}
}

/* Stay in user mode for COUNT million turns of a loop. */
static void computes(long count, char **unused)
{
	for (long i = 0; i < count * 1000000; i++)
		__asm__ volatile("" : "+r"(i));
}

static const struct {
	const char *name;
	void (*run)(long count, char **arguments);
} kinds[] = {
	{ "getppid", call_getppid },
	{ "tcp", tcp },
	{ "files", files },
	{ "forks", forks },
	{ "mixed", mixed },
	{ "tell", tell },
	{ "parked", parked },
	{ "marked", marked },
	{ "threads", threads },
	{ "crowd", crowd },
	{ "family", family },
	{ "daemon", daemon_family },
	{ "wander", wander },
	{ "reload", reload },
	{ "switches", switches },
	{ "reads", reads },
	{ "one-miss", one_miss },
	{ "bad-mount", bad_mount },
	{ "refused", refused },
	{ "odd-reads", odd_reads },
	{ "mkdirs", mkdirs },
	{ "pings", pings },
	{ "sends", sends },
	{ "naps", naps },
	{ "migrates", migrates },
	{ "tour", tour },
	{ "slow", slow },
	{ "renames", renames },
	{ "computes", computes },
	{ "time-getppid", time_getppid },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 2 && i < sizeof(kinds) / sizeof(kinds[0]); i++) {
		if (strcmp(argv[1], kinds[i].name) == 0) {
			kinds[i].run(strtol(argv[2], NULL, 10), argv + 3);
			return 0;
		}
	}
	errx(2, "usage: workload KIND COUNT [ARGUMENT...]");
}
