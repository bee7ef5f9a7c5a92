/* A request's query parameters. One that is absent leaves its value as it is; the error for a wrong
 * one names it, its value and what is allowed. Any step. */
#ifndef ISOBAKE_HTTP_QUERY_H
#define ISOBAKE_HTTP_QUERY_H

#include "http/request.h"

/* NULL if it is absent. */
const char *query_text(const struct request *request, const char *name);
/* Each value of a parameter that may be repeated, NULL-ended. Free it with g_strfreev. */
char **query_all(const struct request *request, const char *name);
/* Fails unless all in the NULL-ended list are there. */
bool query_require(const struct request *request, const char *const *names, struct error *err);

bool query_integer(const struct request *request, const char *name, int64_t min, int64_t max,
                   int64_t *value, struct error *err);
bool query_number(const struct request *request, const char *name, double min, double max,
                  double *value, struct error *err);
bool query_switch(const struct request *request, const char *name, bool *value, struct error *err);

/* x=&y=&width=&height=: the part of the scene that a camera sees. */
bool query_viewport(const struct request *request, struct scene_rect *viewport, struct error *err);
/* region=x,y,w,h: tiles inside the request's zone. */
bool query_region(const struct request *request, struct tile_rect *region, struct error *err);
/* layers=a,b and any number of layer=c: names or indexes of the zone's layers. With neither, the
 * visible ones. */
bool query_layers(const struct request *request, struct layer_set *layers, struct error *err);

/* cut=diamonds or squares, which must suit the request's zone if it has one. */
bool query_cut(const struct request *request, enum cut_kind *cut, struct error *err);
/* format=png or webp. */
bool query_format(const struct request *request, struct encoding *encoding, struct error *err);
/* Both. */
bool query_listing(const struct request *request, struct listing *listing, struct error *err);

/* The encoding that the route's suffix names. */
struct encoding path_encoding(const struct request *request);
/* The path's argument at `index` as a number. Anything else is a path that does not exist. */
bool path_integer(const struct request *request, int index, int *value, struct error *err);

#endif
