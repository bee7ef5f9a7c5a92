/* libpq connections on which no call waits without a bound, and no message holds the password. */
#ifndef ISOBAKE_STORE_POSTGRES_LINK_H
#define ISOBAKE_STORE_POSTGRES_LINK_H

#include <libpq-fe.h>

#include "store/sql.h"

/* PostgreSQL's numbers for its types. */
enum { BYTEA_OID = 17, INT8_OID = 20, INT4_OID = 23, TEXT_OID = 25 };

/* Which of the URL's hosts will do, unless it has a target_session_attrs of its own. */
enum link_host { LINK_WRITABLE, LINK_ANY };

PGconn *link_open(const char *url, enum link_host host, struct error *err);

/* The result of one statement, in binary. `prepared` has the names of those that this connection
 * knows, by their text, and gains it. A connection that breaks, falls silent or refuses a write as
 * read-only is closed and set to NULL. */
PGresult *link_query(PGconn **link, GHashTable *prepared, const char *text,
                     const struct sql_value *values, struct error *err);
/* Likewise for a script with no values. */
bool link_execute(PGconn **link, const char *script, struct error *err);

#endif
