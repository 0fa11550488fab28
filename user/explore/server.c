// SPDX-License-Identifier: GPL-2.0-only
/*
 * The server has one thread, so that it can fork. A connection is suspended while its worker runs.
 */
#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "explore/reply.h"
#include "explore/server.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

static void stop_signals(sigset_t *signals)
{
	sigemptyset(signals);
	sigaddset(signals, SIGINT);
	sigaddset(signals, SIGTERM);
	sigaddset(signals, SIGHUP);
}

/* Also blocks the signals that stop the server, which then stay pending until server_run(). */
int server_listen(struct server *server)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(server->port),
				       .sin_addr.s_addr = inet_addr(SERVER_ADDRESS) };
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
	socklen_t size = sizeof(address);
	sigset_t signals;

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
	    bind(fd, (struct sockaddr *)&address, size) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, (struct sockaddr *)&address, &size)) {
		set_error("cannot listen on " SERVER_ADDRESS ":%u: %m; choose another --port",
			  server->port);
		close(fd);
		return -1;
	}
	server->port = ntohs(address.sin_port);
	server->listener = fd;
	stop_signals(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return 0;
}

#ifdef HAVE_LIBMICROHTTPD

#define MAX_CONNECTIONS 64
#define IDLE_TIMEOUT_S 60
#define TICK_MS 250

struct http_request {
	struct MHD_Connection *connection;
	struct answer_worker worker;
	u64 deadline_ns;
};

struct server_loop {
	const struct server *server;
	struct MHD_Daemon *daemon;
	int signals;
	const char *instance; /* lets a page tell this run of the server from an earlier one */
	VEC(struct http_request *) waiting;
};

typedef VEC(char *) word_list;

/*
 * Guards against DNS rebinding: any other Host means that a web site has pointed its name at this
 * machine. Any port is accepted, since a tunnel may change it.
 */
static bool is_local_host(const char *host)
{
	const char *port = skip_prefix(host, SERVER_ADDRESS) ?: skip_prefix(host, "localhost");

	return port && (!*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]));
}

/* Returns what follows "/TOKEN/", or NULL. The comparison takes constant time. */
static const char *skip_token(const char *url, const char *token)
{
	size_t len = strlen(token);
	int differs = 0;

	if (strlen(url) < len + 2 || url[0] != '/' || url[len + 1] != '/')
		return NULL;
	for (size_t i = 0; i < len; i++)
		differs |= url[i + 1] ^ token[i];
	return differs ? NULL : url + len + 2;
}

static enum MHD_Result add_word(void *words, enum MHD_ValueKind kind, const char *key,
				const char *value)
{
	vec_push((word_list *)words,
		 value && *value ? xasprintf("--%s=%s", key, value) : xasprintf("--%s", key));
	return MHD_YES;
}

static int start_work(struct server_loop *loop, struct http_request *request, const char *question)
{
	word_list words = {};
	int err;

	MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, add_word, &words);
	vec_push(&words, NULL);
	err = worker_start(&request->worker, loop->server->answer, loop->server->context, question,
			   words.at);
	vec_for_each(word, &words)
		free(*word);
	vec_free(&words);
	if (err)
		return -1;

	request->deadline_ns = now_ns() + loop->server->timeout_ns;
	vec_push(&loop->waiting, request);
	MHD_suspend_connection(request->connection);
	return 0;
}

static enum MHD_Result reply_work(const struct server_loop *loop,
				  const struct http_request *request, const char *question)
{
	struct MHD_Connection *connection = request->connection;

	switch (request->worker.state) {
	case WORKER_ANSWERED:
		return reply_file(connection, MHD_HTTP_OK, question, request->worker.output);
	case WORKER_REFUSED:
		return reply_file(connection, MHD_HTTP_BAD_REQUEST, "", request->worker.output);
	case WORKER_CANCELLED:
		return reply_text(
			connection, MHD_HTTP_SERVICE_UNAVAILABLE,
			internf("cancelled after %s; draw fewer nodes, select less, or raise --timeout\n",
				duration_text(loop->server->timeout_ns).text));
	default:
		return reply_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR,
				  "the answer failed; see what kmag explore has printed\n");
	}
}

/* libmicrohttpd calls this after a request's headers, at its end, and when it is resumed. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *url,
			      const char *method, const char *version, const char *upload,
			      size_t *upload_size, void **state)
{
	const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
	struct http_request *request = *state;
	struct server_loop *loop = context;
	const char *path = skip_token(url, loop->server->token), *question;

	if (!host || !is_local_host(host))
		return reply_text(connection, MHD_HTTP_FORBIDDEN,
				  "the host must be " SERVER_ADDRESS " or localhost\n");
	if (!path)
		return reply_text(connection, MHD_HTTP_FORBIDDEN,
				  "use the whole address that kmag explore has printed\n");
	if (!streq(method, MHD_HTTP_METHOD_GET))
		return reply_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET is served\n");
	if (*upload_size)
		return MHD_NO;
	/* Replying to the first call would make libmicrohttpd close the connection. */
	if (!request) {
		*state = request = xcalloc(1, sizeof(*request));
		*request = (struct http_request){ connection, { .output = -1 } };
		return MHD_YES;
	}

	if (streq(path, "instance"))
		return reply_text(connection, MHD_HTTP_OK, loop->instance);
	question = skip_prefix(path, "ask/");
	if (!question)
		return reply_asset(connection, *path ? path : "index.html");
	if (request->worker.pid)
		return reply_work(loop, request, question);
	if (start_work(loop, request, question))
		return reply_text(connection, MHD_HTTP_SERVICE_UNAVAILABLE, last_error());
	return MHD_YES;
}

static void free_request(void *context, struct MHD_Connection *connection, void **state,
			 enum MHD_RequestTerminationCode why)
{
	struct http_request *request = *state;

	if (request && request->worker.output >= 0)
		close(request->worker.output);
	free(request);
}

/* libmicrohttpd does not poll a suspended connection, so the server watches it for a hang-up. */
static struct pollfd hang_up_of(const struct http_request *request)
{
	const union MHD_ConnectionInfo *info =
		MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD);

	return (struct pollfd){ .fd = info->connect_fd, .events = POLLRDHUP };
}

/* Cancels the workers that are late or whose client has gone, and resumes finished requests. */
static void check_workers(struct server_loop *loop, bool stopping)
{
	for (u32 i = loop->waiting.nr; i--;) {
		struct http_request *request = loop->waiting.at[i];
		struct pollfd hang_up = hang_up_of(request);

		worker_check(&request->worker);
		if (stopping || now_ns() > request->deadline_ns || poll(&hang_up, 1, 0) > 0)
			worker_cancel(&request->worker);
		if (request->worker.state == WORKER_BUSY)
			continue;
		loop->waiting.at[i] = loop->waiting.at[--loop->waiting.nr];
		MHD_resume_connection(request->connection);
	}
}

/* Returns false when it is time to stop. */
static bool wait_for_events(struct server_loop *loop)
{
	int epoll = MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
	struct pollfd fds[2 + MAX_CONNECTIONS] = { { loop->signals, POLLIN }, { epoll, POLLIN } };
	int timeout_ms = loop->waiting.nr ? TICK_MS : -1;
	struct signalfd_siginfo signal;
	MHD_UNSIGNED_LONG_LONG due_ms;

	for (u32 i = 0; i < loop->waiting.nr; i++)
		fds[2 + i] = hang_up_of(loop->waiting.at[i]);
	if (MHD_get_timeout(loop->daemon, &due_ms) == MHD_YES)
		timeout_ms = MIN(due_ms, TICK_MS);
	poll(fds, 2 + loop->waiting.nr, timeout_ms);
	return read(loop->signals, &signal, sizeof(signal)) < 0 || signal.ssi_signo == SIGCHLD;
}

int server_check(void)
{
	return 0;
}

/* Serves until SIGINT, SIGTERM or SIGHUP arrives. */
int server_run(const struct server *server)
{
	struct server_loop loop = { .server = server,
				    .instance = internf("%d-%" PRIu64, getpid(), now_ns()) };
	sigset_t signals;
	bool running;

	stop_signals(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGPIPE, SIG_IGN);
	loop.signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
	if (loop.signals >= 0)
		loop.daemon = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL,
					       NULL, handle, &loop, MHD_OPTION_LISTEN_SOCKET,
					       server->listener, MHD_OPTION_NOTIFY_COMPLETED,
					       free_request, NULL, MHD_OPTION_CONNECTION_LIMIT,
					       MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
					       IDLE_TIMEOUT_S, MHD_OPTION_END);
	if (!loop.daemon)
		return fail("cannot start the server: %m");

	do {
		running = wait_for_events(&loop);
		check_workers(&loop, false);
		MHD_run(loop.daemon);
	} while (running);

	check_workers(&loop, true);
	MHD_stop_daemon(loop.daemon);
	vec_free(&loop.waiting);
	close(loop.signals);
	return 0;
}

#else

int server_check(void)
{
	return fail(
		"this kmag was built without libmicrohttpd; install libmicrohttpd-dev and build again, or write a page with: kmag plot -o FILE.html");
}

int server_run(const struct server *server)
{
	return server_check();
}

#endif
