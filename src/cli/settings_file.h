/* The configuration file: INI, with the flags' names as keys. */
#ifndef ISOBAKE_CLI_SETTINGS_FILE_H
#define ISOBAKE_CLI_SETTINGS_FILE_H

#include "cli/settings.h"

/* Applies the file's keys. Relative paths in it start at its folder. The error starts with
 * "PATH:LINE: ", and leaves `settings` partly changed. One thread at a time. */
bool settings_read_file(struct settings *settings, const char *path, struct error *err);

#endif
