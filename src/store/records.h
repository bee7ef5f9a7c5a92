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

/* The last record, or zeros. Fails if the log has lost `seen`, a last record of earlier. */
bool records_head(struct sql *sql, struct log_mark seen, struct log_mark *head, struct error *err);

bool records_insert(struct sql *sql, const struct record *record, struct error *err);
/* Drops the earlier records of the same subject and name, with their files. */
bool records_drop_before(struct sql *sql, const struct record *record, struct error *err);
bool records_fold(struct sql *sql, const char *zone, int64_t revision, struct bytes *payload,
                  struct bundle *files, struct error *err);

bool records_read_all(struct sql *sql, struct visitor visitor, struct error *err);
bool records_read_since(struct sql *sql, int64_t sequence, struct visitor visitor,
                        struct error *err);
bool records_read_revision(struct sql *sql, const char *zone, int64_t revision,
                           struct visitor visitor, struct error *err);
bool records_read_history(struct sql *sql, const char *zone, int64_t newest, int64_t oldest,
                          struct visitor visitor, struct error *err);
bool records_weigh(struct sql *sql, const char *zone, int64_t revision, struct store_weight *weight,
                   struct error *err);

#endif
