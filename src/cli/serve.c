/* `isobake serve`: the process around the daemon. Signals, resource limits and systemd. */
#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/daemon.h"
#include "cli/usage.h"

enum { NS_PER_US = 1000, MMAP_THRESHOLD = 256 << 10, MALLOC_ARENAS = 2 };

#define LONGEST_TICK_NS (5 * NS_PER_SECOND)

/* Left alone, glibc gives each thread an arena, and after one large free stops returning large
 * blocks to the system: one upload would set the daemon's size for good. */
static void restrain_malloc(void)
{
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, 4 * MMAP_THRESHOLD);
    mallopt(M_ARENA_MAX, MALLOC_ARENAS);
}

static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/* Threads inherit the mask, so these signals reach the main thread's sigtimedwait() alone. */
static sigset_t claim_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails a write, as a full disk does */

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static void wake_main_thread(void)
{
    kill(getpid(), SIGUSR1);
}

/* Often enough that the watchdog forgives one missed tick. */
static struct timespec tick_interval(void)
{
    int64_t ns = LONGEST_TICK_NS;
    uint64_t watchdog_us = 0;
    if (sd_watchdog_enabled(false, &watchdog_us) > 0 && watchdog_us / 3 < (uint64_t)ns / NS_PER_US)
        ns = (int64_t)watchdog_us / 3 * NS_PER_US;
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

static void tick(const struct daemon *daemon)
{
    if (daemon_is_alive(daemon))
        sd_notify(false, "WATCHDOG=1");
    else
        log_line(LOG_LEVEL_WARNING, "the event loop has stalled");
    malloc_trim(0); /* free() returns only the top of a heap */
}

static void notify_ready(const struct daemon *daemon, const char *remark)
{
    sd_notifyf(false, "READY=1\nSTATUS=Serving on %s%s", daemon_url(daemon), remark);
}

static void reload(struct daemon *daemon)
{
    sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" PRId64, clock_now_ns() / NS_PER_US);
    struct error err;
    bool reloaded = daemon_reload(daemon, &err);
    if (reloaded)
        log_line(LOG_LEVEL_INFO, "reloaded tokens, biomes and cache limits");
    else
        log_line(LOG_LEVEL_ERROR, "reload failed, so the old settings stay: %s", err.message);
    notify_ready(daemon, reloaded ? "" : " (the last reload failed)");
}

static void recover(struct daemon *daemon)
{
    struct error err;
    if (daemon_recover(daemon, &err))
        return;
    log_line(LOG_LEVEL_ERROR, "cannot go on: %s", err.message);
    _exit(EXIT_FAILURE);
}

static void run_until_stopped(struct daemon *daemon, const sigset_t *signals)
{
    const struct timespec interval = tick_interval();
    for (;;) {
        int received = sigtimedwait(signals, NULL, &interval);
        if (received == SIGTERM || received == SIGINT)
            return;
        if (received == SIGHUP)
            reload(daemon);
        recover(daemon);
        tick(daemon);
    }
}

/* A second Ctrl-C cuts the drain short. */
static void release_interrupt(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
}

static int serve(const struct serve_flags *flags)
{
    restrain_malloc();
    raise_descriptor_limit();
    sigset_t signals = claim_signals();

    struct error err;
    struct daemon *daemon = daemon_start(flags, wake_main_thread, &err);
    if (!daemon) {
        log_line(LOG_LEVEL_ERROR, "cannot start: %s", err.message);
        return EXIT_FAILURE;
    }
    printf("isobake: listening on %s\n", daemon_url(daemon));
    fflush(stdout);
    notify_ready(daemon, "");

    run_until_stopped(daemon, &signals);

    release_interrupt();
    sd_notify(false, "STOPPING=1\nSTATUS=Draining");
    log_line(LOG_LEVEL_INFO, "stopping");
    if (!daemon_stop(daemon)) {
        /* None of that work was acknowledged, and the store survives an exit at any moment. */
        log_line(LOG_LEVEL_WARNING, "stopped, without waiting for work that has not finished");
        _exit(EXIT_SUCCESS);
    }
    log_line(LOG_LEVEL_INFO, "stopped");
    return EXIT_SUCCESS;
}

static int check_config(const struct serve_flags *flags)
{
    struct error err;
    return daemon_check(flags, stdout, &err) ? EXIT_SUCCESS : report_failure(&err);
}

int command_serve(int argc, char **argv)
{
    struct serve_flags flags;
    int status = EXIT_USAGE;
    if (serve_flags_parse(&flags, argc, argv))
        status = flags.check_config ? check_config(&flags) : serve(&flags);
    serve_flags_clear(&flags);
    return status;
}
