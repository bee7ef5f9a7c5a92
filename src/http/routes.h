/* The API, as one table. */
#ifndef ISOBAKE_HTTP_ROUTES_H
#define ISOBAKE_HTTP_ROUTES_H

#include "http/request.h"

enum route_needs {
    NEEDS_NOTHING = 0,
    NEEDS_READ = 1 << 0,     /* a token, if reads are private */
    NEEDS_WRITE = 1 << 1,    /* the right to write */
    NEEDS_ZONE = 1 << 2,     /* that {zone} exists */
    NEEDS_BIOME = 1 << 3,    /* that the biome {name} exists */
    NEEDS_LISTING = 1 << 4,  /* it lists chunks, as ?cut= and ?format= say */
    TAKES_REVISION = 1 << 5, /* with ?revision=, it is about the zone as it was */
};

struct route {
    const char *method; /* GET serves HEAD too */
    const char *pattern;
    step *handler;
    unsigned needs;  /* of enum route_needs */
    unsigned bodies; /* of enum body_type */
};

/* Routes with one pattern stand together. */
extern const struct route routes[];
extern const size_t route_count;

/* Once the headers are in: finds the route and its arguments, and checks access. Sets the request's
 * first step, or else its reply. */
bool route_admit(struct request *request, struct error *err);
/* That first step: finds the zone or the biome, and calls the handler. */
step route_start;

#endif
