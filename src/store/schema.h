/* The tables, and the steps that bring older databases up to them. */
#ifndef ISOBAKE_STORE_SCHEMA_H
#define ISOBAKE_STORE_SCHEMA_H

#include "store/sql.h"

/* Creates or migrates the tables, all or nothing. Writes nothing to a current database, nor to a
 * newer one, which it refuses. */
bool schema_migrate(struct sql *sql, struct error *err);

/* Fails unless the database has the current tables. */
bool schema_require(struct sql *sql, struct error *err);

#endif
