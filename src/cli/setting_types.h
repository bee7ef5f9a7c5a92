/* The kinds of value that a setting can have: how each is read from text and written back. */
#ifndef ISOBAKE_CLI_SETTING_TYPES_H
#define ISOBAKE_CLI_SETTING_TYPES_H

#include <glib.h>
#include <stdint.h>

#include "base/error.h"

struct setting;

struct setting_type {
    const char *placeholder; /* for --help; NULL if the flag needs no value */
    /* The error says what is allowed. */
    bool (*parse)(const struct setting *setting, const char *text, void *field, struct error *err);
    /* NULL if unset. The caller frees it. */
    char *(*format)(const void *field);
    void (*clear)(void *field); /* NULL if the field owns nothing */
};

/* One row of the table behind the flags, the file's keys, --help and --check-config. */
struct setting {
    const char *name;
    const struct setting_type *type;
    size_t offset;       /* of its field in struct settings */
    const char *initial; /* NULL if it starts unset, or depends on the machine */
    int64_t min, max;    /* of a number */
    bool reloads;        /* on SIGHUP */
    const char *help;
};

/* Fields of type bool. */
extern const struct setting_type switch_type;
/* Fields of type int64_t. */
extern const struct setting_type count_type, seconds_type, size_type, chunk_size_type;
/* Fields of type char *. */
extern const struct setting_type address_type, file_type, folder_type, database_type;
/* Fields of type char **, NULL-ended. Each parse adds to the list. */
extern const struct setting_type origins_type;

#endif
