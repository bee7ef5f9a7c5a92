/* The command line of `serve`. It is kept, since a reload puts it over the file again. */
#ifndef ISOBAKE_CLI_SERVE_FLAGS_H
#define ISOBAKE_CLI_SERVE_FLAGS_H

#include "cli/settings.h"

struct serve_flags {
    char *config; /* or NULL */
    gboolean check_config;
    GArray *settings; /* those given, in order */
};

/* After false, which it has explained, return EXIT_USAGE. Clear `flags` either way. */
bool serve_flags_parse(struct serve_flags *flags, int argc, char **argv);
void serve_flags_clear(struct serve_flags *flags);

/* The defaults, under the configuration file as it is now, under the flags. */
struct settings *serve_flags_settings(const struct serve_flags *flags, struct error *err);

#endif
