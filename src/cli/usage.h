/* How every command reads its command line and reports what went wrong. */
#ifndef ISOBAKE_CLI_USAGE_H
#define ISOBAKE_CLI_USAGE_H

#include <glib.h>
#include <stdio.h>

#include "base/error.h"

/* Takes the options out of argv and leaves the command's name and at most `operands` more. After
 * false, which it has explained, return EXIT_USAGE. --help prints and exits. */
bool parse_options(GOptionContext *context, int *argc, char ***argv, int operands);

/* Without control characters: messages quote files and servers, which must not steer a terminal. */
void print_line(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The ending of a noun for so many. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Both print "isobake COMMAND: MESSAGE" on standard error, and return the exit status. */
int report_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
int report_failure(const struct error *err);

/* `text`, or a stand-in if it may hold a database's password. For quoting the user in messages. */
const char *unless_secret(const char *text);

#endif
