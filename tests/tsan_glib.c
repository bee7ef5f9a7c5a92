/* Linked into the ThreadSanitizer build. The sanitizer cannot see into libglib, so it would take
 * the last release of a shared value for a race with every earlier use. These stand in front of
 * GLib's reference counts, and tell it the order that they give. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <stdatomic.h>
#include <stddef.h>

typedef void clear_function(void *box);

int g_atomic_ref_count_dec(atomic_int *count);
int g_atomic_ref_count_compare(atomic_int *count, int value);
void g_atomic_rc_box_release_full(void *box, clear_function *clear);
void g_atomic_rc_box_release(void *box);

int g_atomic_ref_count_dec(atomic_int *count)
{
    return atomic_fetch_sub(count, 1) == 1;
}

int g_atomic_ref_count_compare(atomic_int *count, int value)
{
    return atomic_load(count) == value;
}

static _Thread_local clear_function *callers_clear;

static void acquire_and_clear(void *box)
{
    __tsan_acquire(box);
    if (callers_clear)
        callers_clear(box);
}

void g_atomic_rc_box_release_full(void *box, clear_function *clear)
{
    void (*release)(void *, clear_function *);
    *(void **)&release = dlsym(RTLD_NEXT, __func__);
    callers_clear = clear;
    __tsan_release(box);
    release(box, acquire_and_clear);
}

void g_atomic_rc_box_release(void *box)
{
    g_atomic_rc_box_release_full(box, NULL);
}

/* Nor can it see the lock under which glibc reads the time zone, as libzip has it do. */
const char *__tsan_default_suppressions(void); // NOLINT(bugprone-reserved-identifier)

const char *__tsan_default_suppressions(void)
{
    return "race:tzset_internal\n";
}
