/* A snapshot as it is served: the zone, and its chunks in each cut. A cut is made when someone
 * first asks for it, and from then on each edition takes it over from the one before. So a cut that
 * nobody asks for costs an edit nothing. Any thread. */
#ifndef ISOBAKE_SERVICE_EDITION_H
#define ISOBAKE_SERVICE_EDITION_H

#include "formats/encoding.h"
#include "world/chunks.h"

/* Which chunks someone wants, as which files. */
struct listing {
    enum cut_kind cut;
    struct encoding encoding;
    bool names_revision; /* they asked for one, so the URLs that they get name it too */
};

/* With no cut made yet. Retains the zone. */
struct edition *edition_new(const struct zone *zone, int chunk_size);
/* Both accept NULL. */
struct edition *edition_retain(struct edition *edition);
void edition_release(struct edition *edition);

/* NULL for NULL. It lives as long as the edition. */
const struct zone *edition_zone(const struct edition *edition);
struct cut edition_cut(const struct edition *edition, enum cut_kind kind);

/* Has later editions of the zone make this cut, and events list it so. Quick. */
void edition_ask(struct edition *edition, struct listing listing);
/* True of the zone's default cut as PNG, and of what has been asked for and suits the zone. */
bool edition_is_asked(const struct edition *edition, enum cut_kind cut,
                      enum encoding_kind encoding);

/* NULL unless that cut has been made. Quick. It lives as long as the edition. */
const struct chunks *edition_peek(const struct edition *edition, enum cut_kind cut);
/* Makes it if need be, which is too slow for the event loop. The cut suits the zone. */
const struct chunks *edition_chunks(struct edition *edition, enum cut_kind cut);

/* The default cut, which every published edition has. */
const struct chunks *edition_default_chunks(struct edition *edition);

/* Makes `after`, which nobody else has yet, the edition after `before`, with every cut that is
 * asked for. Appends each cut's dirty chunks (struct chunk_pos) to its array. `edit` is their diff
 * if they differ in nothing but their cells and their biome's art, and else NULL. */
void edition_follow(struct edition *after, struct edition *before, const struct diff *edit,
                    GArray *dirty[CUT_KINDS]);

#endif
