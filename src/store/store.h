/* What lasts: one ordered log of records, shared by every daemon on the same database. The store
 * does not look inside payloads; the service gives them meaning.
 *
 * Failures are ERROR_FULL (no room), ERROR_UNAVAILABLE (try again later; it reconnects by itself)
 * or ERROR_SYSTEM. No call waits without a bound. */
#ifndef ISOBAKE_STORE_STORE_H
#define ISOBAKE_STORE_STORE_H

#include "base/bundle.h"

/* These numbers are on disk. */
enum subject { SUBJECT_BIOME = 0, SUBJECT_ZONE = 1 };
enum record_form {
    RECORD_STATE = 0,   /* the whole subject */
    RECORD_DELTA = 1,   /* the difference from the revision before */
    RECORD_DELETED = 2, /* it is gone */
};

struct record {
    int64_t sequence; /* its place in the log, from 1; never used twice */
    enum subject subject;
    const char *name;
    int64_t revision; /* rises by one with each record of this subject and name */
    enum record_form form;
    const char *action; /* for the history: "create", "replace", "edit", "revert", ... */
    const char *author; /* the token's name, or "" */
    int64_t time_ms;
    int64_t changed;       /* cells */
    struct bytes *payload; /* may be NULL */
    struct bundle *files;  /* of a state; may be NULL. Equal contents are stored once. */
};

/* "zone" or "biome". */
const char *subject_word(enum subject subject);

/* The copy owns its texts, and retains the payload and the files. */
struct record *record_copy(const struct record *record);
void record_free(void *record);

/* The record is borrowed: copy it to keep it. False ends the read with that error. A visitor does
 * not call the store. */
typedef bool record_visitor(void *context, const struct record *record, struct error *err);

struct store_options {
    const char *folder;    /* SQLite: made if absent, and locked against a second daemon */
    const char *url;       /* PostgreSQL, if not NULL */
    void (*on_loss)(void); /* called once, on any thread, as store_has_lost() turns true */
};

struct store *store_open(const struct store_options *options, struct error *err);
/* Accepts NULL. */
void store_close(struct store *store);

/* Its file or its database, for messages. Holds no password. */
const char *store_name(const struct store *store);
/* Whether other daemons may write to it too. */
bool store_is_shared(const struct store *store);
/* Has `notify` called, on a thread of the store's, when another daemon may have written. After a
 * call with NULL returns, it is not called again. */
void store_watch(struct store *store, void (*notify)(void *context), void *context);

/* Whether the log has lost a record that the writer has seen, as after a failover to a replica that
 * lagged. What was built from the log is then void, and the writer's calls fail for good: open the
 * store again. Any thread. */
bool store_has_lost(const struct store *store);

/* ---- For one thread at a time: the writer. ---- */

/* Starts a transaction that excludes every other writer, and gives the log's last sequence. */
bool store_begin(struct store *store, int64_t *head, struct error *err);
/* Sets `record->sequence`, and keeps a copy for the commit to write. A deletion, or any record of a
 * biome, drops the subject's earlier ones. */
void store_append(struct store *store, struct record *record);
/* Durable once it returns true. Ends the transaction either way. ERROR_UNDECIDED means that it may
 * have been committed all the same. Deletions that are alone in it go through on a full disk. */
bool store_commit(struct store *store, struct error *err);
/* Harmless outside a transaction. */
void store_rollback(struct store *store);

/* From one consistent view of the log, visits the records after `sequence` that no later state or
 * deletion has made moot: biomes first, then zones, each in order. Gives that view's last sequence.
 * Inside a transaction or outside. */
bool store_read_since(struct store *store, int64_t sequence, record_visitor *visit, void *context,
                      int64_t *head, struct error *err);

/* Outside a transaction: whether a write would succeed now. Adds nothing to the log. */
bool store_probe(struct store *store, struct error *err);

/* ---- For any thread. ---- */

/* Visits what rebuilds a zone's revision: the last state up to it, then the deltas. ERROR_NOT_FOUND
 * if that revision is not kept or is a deletion. */
bool store_read_revision(struct store *store, const char *zone, int64_t revision,
                         record_visitor *visit, void *context, struct error *err);

/* Visits a zone's deltas after one revision and up to another, oldest first. States are left out.
 */
bool store_read_deltas(struct store *store, const char *zone, int64_t after, int64_t through,
                       record_visitor *visit, void *context, struct error *err);

enum { PAYLOAD_HEAD = 4096 };

/* Visits a zone's records from revision `newest` down to `oldest`, without files, and with just
 * the first PAYLOAD_HEAD bytes of each payload, unchecked. */
bool store_read_history(struct store *store, const char *zone, int64_t newest, int64_t oldest,
                        record_visitor *visit, void *context, struct error *err);

struct store_weight {
    int64_t first_bytes; /* of the zone's oldest record */
    int64_t later_bytes; /* of those after it, up to and with the revision, overheads included */
};

/* What folding up to `revision` would have to write, roughly, and what it would save. */
bool store_weigh(struct store *store, const char *zone, int64_t revision,
                 struct store_weight *weight, struct error *err);

/* Makes that revision a state with this payload and these files, and drops the zone's earlier
 * records and the files that nothing uses any more. Does nothing if the revision is gone. */
bool store_fold(struct store *store, const char *zone, int64_t revision, struct bytes *payload,
                struct bundle *files, struct error *err);

#endif
