#include "store/postgres.h"

struct sql *postgres_open(const char *url, struct error *err)
{
    (void)url;
    fail(err, ERROR_UNSUPPORTED,
         "this isobake was built without PostgreSQL; configure it --with-postgresql");
    return NULL;
}
