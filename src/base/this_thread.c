#include "base/this_thread.h"

#include <pthread.h>
#include <string.h>

/* Asking the kernel would cost each write a system call. */
static _Thread_local const char *own_name = "";

void this_thread_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
    own_name = name;
}

bool this_thread_is(const char *name)
{
    return strcmp(own_name, name) == 0;
}

bool this_thread_may_wait(void)
{
    return !this_thread_is("http");
}
