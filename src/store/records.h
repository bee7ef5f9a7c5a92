/* The log's rows: the queries behind store.h, which says what each means. Inside a transaction.
 * A record that is read whole is checked against its checksum. */
#ifndef ISOBAKE_STORE_RECORDS_H
#define ISOBAKE_STORE_RECORDS_H

#include "store/sql.h"
#include "store/store.h"

struct visitor {
    record_visitor *visit;
    void *context;
};

/* A record's place in the log, with what tells it from another that took that place. */
struct log_mark {
    int64_t sequence, time_ms;
};

enum mark_fate {
    MARK_KEPT,
    MARK_DROPPED, /* its place is empty: by a deletion or a fold, if this is still the same log */
    MARK_LOST,    /* the log ends before it, or has another record in its place */
};

/* The last record, or zeros; and what has become of `seen`, a last record of earlier. */
bool records_head(struct sql *sql, struct log_mark seen, struct log_mark *head,
                  enum mark_fate *fate, struct error *err);

bool records_insert(struct sql *sql, const struct record *record, struct error *err);
/* Drops the earlier records of the same subject and name, with their files. */
bool records_drop_before(struct sql *sql, const struct record *record, struct error *err);
bool records_fold(struct sql *sql, const char *zone, int64_t revision, struct bytes *payload,
                  struct bundle *files, struct error *err);

bool records_read_all(struct sql *sql, struct visitor visitor, struct error *err);
bool records_read_one(struct sql *sql, enum subject subject, const char *name, int64_t revision,
                      struct visitor visitor, struct error *err);
bool records_read_since(struct sql *sql, int64_t sequence, struct visitor visitor,
                        struct error *err);
bool records_read_revision(struct sql *sql, const char *zone, int64_t revision,
                           struct visitor visitor, struct error *err);
bool records_read_deltas(struct sql *sql, const char *zone, int64_t after, int64_t through,
                         struct visitor visitor, struct error *err);
bool records_read_history(struct sql *sql, const char *zone, int64_t newest, int64_t oldest,
                          struct visitor visitor, struct error *err);
bool records_weigh(struct sql *sql, const char *zone, int64_t revision, struct store_weight *weight,
                   struct error *err);

#endif
