/* What this process uses, as Linux reports it. */
#ifndef ISOBAKE_BASE_PROCESS_H
#define ISOBAKE_BASE_PROCESS_H

#include <stddef.h>
#include <stdint.h>

struct process_usage {
    double cpu_seconds;
    size_t virtual_bytes, resident_bytes;
    uint64_t max_files;
};

struct process_usage process_usage(void);
/* Takes time in proportion to their number. */
int process_open_files(void);

#endif
