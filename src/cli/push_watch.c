#include "cli/push_watch.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "formats/paths.h"

enum {
    SETTLE_MS = 80,     /* one save can be several steps, or several files */
    OPEN_FILE_MS = 5000 /* some programs never close what they write */
};

/* The sets hold keys from key_of(). */
struct watch {
    int inotify;
    GHashTable *wanted;
    GHashTable *unfinished; /* written to, and not closed since */
    bool grown;
};

struct watch *watch_new(struct error *err)
{
    int inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (inotify < 0) {
        fail(err, ERROR_SYSTEM, "cannot watch files: %s", g_strerror(errno));
        return NULL;
    }
    struct watch *watch = g_new0(struct watch, 1);
    watch->inotify = inotify;
    watch->wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watch->unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return watch;
}

void watch_free(struct watch *watch)
{
    close(watch->inotify);
    g_hash_table_unref(watch->wanted);
    g_hash_table_unref(watch->unfinished);
    g_free(watch);
}

static char *key_of(int folder, const char *name)
{
    g_autofree char *folded = path_fold(name);
    return g_strdup_printf("%d/%s", folder, folded);
}

/* Each step from the root, as far as the folders exist and may be read. */
static bool add_path(struct watch *watch, const char *path, struct error *err)
{
    const uint32_t events =
        IN_ONLYDIR | IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE;
    g_autoptr(GString) folder = g_string_new("/");
    g_auto(GStrv) names = g_strsplit(path + 1, "/", -1);
    for (char **name = names; *name; name++) {
        int descriptor = inotify_add_watch(watch->inotify, folder->str, events);
        if (descriptor < 0 && errno == ENOSPC)
            return fail(err, ERROR_SYSTEM, "cannot watch %s: raise fs.inotify.max_user_watches",
                        folder->str);
        if (descriptor >= 0 && g_hash_table_add(watch->wanted, key_of(descriptor, *name)))
            watch->grown = true;
        g_string_append_printf(folder, "%s/", *name);
    }
    return true;
}

bool watch_add(struct watch *watch, const GPtrArray *paths, struct error *err)
{
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        /* A save through a symbolic link shows only in its target's folder. */
        g_autofree char *target = realpath(path, NULL);
        if (!add_path(watch, path, err) ||
            (target && strcmp(target, path) != 0 && !add_path(watch, target, err)))
            return false;
    }
    return true;
}

/* Writes do not count: a log that grows in the folder would keep a save from ever settling. */
static bool is_newcomer(const struct watch *watch, const struct inotify_event *event)
{
    g_autofree char *key = key_of(event->wd, WATCH_ANY);
    return (event->mask & (IN_CREATE | IN_MOVE | IN_CLOSE_WRITE)) && event->name[0] != '.' &&
           g_hash_table_contains(watch->wanted, key);
}

static bool take_event(struct watch *watch, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        return true;
    if (event->len == 0)
        return false;
    g_autofree char *key = key_of(event->wd, event->name);
    if (!g_hash_table_contains(watch->wanted, key))
        return is_newcomer(watch, event);
    if (event->mask & IN_MODIFY)
        g_hash_table_add(watch->unfinished, g_steal_pointer(&key));
    else
        g_hash_table_remove(watch->unfinished, key);
    return true;
}

static bool take_events(struct watch *watch)
{
    alignas(struct inotify_event) char buffer[16384];
    bool changed = false;
    for (ssize_t size; (size = read(watch->inotify, buffer, sizeof buffer)) > 0;) {
        for (const char *next = buffer; next < buffer + size;) {
            const struct inotify_event *event = (const void *)next;
            changed |= take_event(watch, event);
            next += sizeof *event + event->len;
        }
    }
    return changed;
}

static bool wait_for_change(struct watch *watch, int timeout_ms)
{
    int64_t deadline = clock_now_ns() + timeout_ms * NS_PER_MS;
    while (!take_events(watch)) {
        int left_ms = (int)((deadline - clock_now_ns()) / NS_PER_MS);
        if (timeout_ms >= 0 && left_ms <= 0)
            return false;
        struct pollfd readable = {.fd = watch->inotify, .events = POLLIN};
        poll(&readable, 1, timeout_ms < 0 ? -1 : left_ms);
    }
    return true;
}

bool watch_wait(struct watch *watch, int timeout_ms)
{
    if (!watch->grown && !wait_for_change(watch, timeout_ms))
        return false;
    watch->grown = false;
    for (bool busy = true; busy;) {
        bool is_open = g_hash_table_size(watch->unfinished) > 0;
        busy = wait_for_change(watch, is_open ? OPEN_FILE_MS : SETTLE_MS);
    }
    g_hash_table_remove_all(watch->unfinished);
    return true;
}
