#include "base/this_thread.h"

#include <pthread.h>
#include <string.h>

bool this_thread_is(const char *name)
{
    char own[16] = "";
    pthread_getname_np(pthread_self(), own, sizeof own);
    return strcmp(own, name) == 0;
}

bool this_thread_may_wait(void)
{
    return !this_thread_is("http");
}
