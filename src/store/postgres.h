/* The PostgreSQL driver. In a build without libpq, postgres_open() fails and says so. */
#ifndef ISOBAKE_STORE_POSTGRES_H
#define ISOBAKE_STORE_POSTGRES_H

#include "store/sql.h"

/* A lost connection is made again when the next transaction begins. */
struct sql *postgres_open(const char *url, struct error *err);

#endif
