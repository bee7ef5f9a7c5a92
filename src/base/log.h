/* One line a message on standard error. Control characters are escaped, so users' text cannot forge
 * a line. Under journald a line starts with its priority, elsewhere with the time. Any thread. */
#ifndef ISOBAKE_BASE_LOG_H
#define ISOBAKE_BASE_LOG_H

enum log_level { LOG_LEVEL_ERROR = 3, LOG_LEVEL_WARNING = 4, LOG_LEVEL_INFO = 6 };

void log_line(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
