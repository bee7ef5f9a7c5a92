/* What came of each zone's latest writes that had a key, so that one which is sent again is not
 * done again. The log holds them too, and so every daemon has them. Any thread. */
#ifndef ISOBAKE_SERVICE_RECEIPTS_H
#define ISOBAKE_SERVICE_RECEIPTS_H

#include <jansson.h>

#include "service/write.h"

struct receipts *receipts_new(void);
void receipts_free(struct receipts *receipts);

/* Adds the write's key, if it has one, to the note of its record. */
void receipt_write(json_t *note, const struct write *write);
/* Told of each record of a zone, before readers see it. */
void receipts_note(struct receipts *receipts, const struct record *record);

/* Sets the write's outcome if its key is known. Fails if it was another write's. */
bool receipts_recall(struct receipts *receipts, struct write *write, struct error *err);

#endif
