/* What a 304 needs of the event loop, as that sends replies. */
#ifndef ISOBAKE_HTTP_CONDITIONS_H
#define ISOBAKE_HTTP_CONDITIONS_H

#include "http/request.h"

/* Free it with g_free. */
struct known_length *known_lengths_new(void);
/* Remembers the length of a reply that has an ETag, for the 304s that will stand for it. */
void conditions_note_length(const struct request *request);
struct MHD_Response *conditions_make_304(const struct request *request);

#endif
