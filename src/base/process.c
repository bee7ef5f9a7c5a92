#include "base/process.h"

#include <glib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

struct process_usage process_usage(void)
{
    struct timespec cpu;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    struct process_usage usage = {(double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9,
                                  .max_files = files.rlim_cur};

    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        char *rest = NULL;
        usage.virtual_bytes = g_ascii_strtoull(pages, &rest, 10) * page;
        usage.resident_bytes = g_ascii_strtoull(rest, NULL, 10) * page;
    }
    return usage;
}

int process_open_files(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    int count = 0;
    while (folder && g_dir_read_name(folder))
        count++;
    return count;
}
