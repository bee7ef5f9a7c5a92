/* Entity tags, and the conditions that requests set on them. Any step. */
#ifndef ISOBAKE_HTTP_CONDITIONS_H
#define ISOBAKE_HTTP_CONDITIONS_H

#include "http/request.h"

/* The newest revision whose tag If-Match lists: 0 if there is no such header or it is "*", and -1
 * if it lists no revision's tag. */
int64_t request_matched_revision(const struct request *request);

/* The rest is for the event loop, as it sends replies. */

/* Free it with g_free. */
struct known_length *known_lengths_new(void);
/* Remembers the length of a reply that has an ETag, for the 304s that will stand for it. */
void conditions_note_length(const struct request *request);
struct MHD_Response *conditions_make_304(const struct request *request);

#endif
