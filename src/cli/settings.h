/* The daemon's settings. Each is a flag of `serve` and a key of its configuration file. */
#ifndef ISOBAKE_CLI_SETTINGS_H
#define ISOBAKE_CLI_SETTINGS_H

#include <stdio.h>

#include "cli/setting_types.h"

/* Text and lists are NULL when unset. */
struct settings {
    char *listen;
    char *data;
    char *database;
    int64_t history;
    char *biomes;
    bool demo;
    int64_t chunk_size;
    int64_t cache_bytes;
    int64_t cache_slots;
    int64_t webp_quality;
    int64_t workers;
    int64_t bake_queue;
    char *token_file;
    char *read_token_file;
    bool private_reads;
    char **allow_origin;
    int64_t zone_memory;
    int64_t body_memory;
    int64_t max_connections;
    int64_t request_timeout;
    int64_t drain_timeout;
    bool access_log;
};

/* Ends with a NULL name. */
extern const struct setting setting_table[];

/* NULL if there is none of that name. */
const struct setting *setting_named(const char *name);

/* The defaults. */
struct settings *settings_new(void);
/* Accepts NULL. */
void settings_free(struct settings *settings);

/* The error names the setting, the value and what is allowed. */
bool settings_set(struct settings *settings, const struct setting *setting, const char *text,
                  struct error *err);
/* Empties a list or a text. */
void settings_unset(struct settings *settings, const struct setting *setting);
/* Fails if settings contradict each other. */
bool settings_check(const struct settings *settings, struct error *err);

/* As a configuration file, but for the database's URL. */
void settings_print(const struct settings *settings, FILE *out);
bool settings_differ(const struct settings *a, const struct settings *b,
                     const struct setting *setting);

/* $STATE_DIRECTORY, else "isobake" in the XDG state folder. The caller frees it. */
char *default_data_folder(void);

#endif
