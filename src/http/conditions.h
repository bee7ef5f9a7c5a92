/* Entity tags, and the conditions that requests set on them. Any step. */
#ifndef ISOBAKE_HTTP_CONDITIONS_H
#define ISOBAKE_HTTP_CONDITIONS_H

#include "http/request.h"

/* The newest revision whose tag If-Match lists: 0 if there is no such header or it is "*", and -1
 * if it lists no revision's tag. */
int64_t request_matched_revision(const struct request *request);

#endif
