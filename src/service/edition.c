#include "service/edition.h"

#include <pthread.h>
#include <stdatomic.h>

/* What readers have asked of a zone, in any of its editions. */
struct demand {
    atomic_bool asked[CUT_KINDS][ENCODING_KINDS];
};

struct edition {
    const struct zone *zone;
    int chunk_size;
    struct demand *demand;

    struct {
        pthread_mutex_t making; /* so that a crowd makes it once */
        _Atomic(struct chunks *) chunks;
    } cuts[CUT_KINDS];
};

struct edition *edition_new(const struct zone *zone, int chunk_size)
{
    struct edition *edition = g_atomic_rc_box_new0(struct edition);
    edition->zone = zone_retain(zone);
    edition->chunk_size = chunk_size;
    edition->demand = g_atomic_rc_box_new0(struct demand);
    for (int cut = 0; cut < CUT_KINDS; cut++)
        pthread_mutex_init(&edition->cuts[cut].making, NULL);
    return edition;
}

struct edition *edition_retain(struct edition *edition)
{
    return edition ? g_atomic_rc_box_acquire(edition) : NULL;
}

static void clear_edition(void *data)
{
    struct edition *edition = data;
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        chunks_free(edition->cuts[cut].chunks);
        pthread_mutex_destroy(&edition->cuts[cut].making);
    }
    g_atomic_rc_box_release(edition->demand);
    zone_release(edition->zone);
}

void edition_release(struct edition *edition)
{
    if (edition)
        g_atomic_rc_box_release_full(edition, clear_edition);
}

const struct zone *edition_zone(const struct edition *edition)
{
    return edition ? edition->zone : NULL;
}

struct cut edition_cut(const struct edition *edition, enum cut_kind kind)
{
    return (struct cut){kind, edition->chunk_size};
}

void edition_ask(struct edition *edition, struct listing listing)
{
    atomic_bool *asked = &edition->demand->asked[listing.cut][listing.encoding.kind];
    if (!*asked)
        *asked = true;
}

bool edition_is_asked(const struct edition *edition, enum cut_kind cut, enum encoding_kind encoding)
{
    const struct projection *projection = &edition->zone->projection;
    return (cut == default_cut(projection) && encoding == ENCODING_PNG) ||
           (edition->demand->asked[cut][encoding] && cut_suits(cut, projection));
}

const struct chunks *edition_peek(const struct edition *edition, enum cut_kind cut)
{
    return edition->cuts[cut].chunks;
}

const struct chunks *edition_chunks(struct edition *edition, enum cut_kind cut)
{
    if (edition->cuts[cut].chunks)
        return edition->cuts[cut].chunks;
    pthread_mutex_lock(&edition->cuts[cut].making);
    if (!edition->cuts[cut].chunks)
        edition->cuts[cut].chunks = chunks_new(edition->zone, edition_cut(edition, cut));
    pthread_mutex_unlock(&edition->cuts[cut].making);
    return edition->cuts[cut].chunks;
}

const struct chunks *edition_default_chunks(struct edition *edition)
{
    return edition_chunks(edition, default_cut(&edition->zone->projection));
}

static bool is_wanted(const struct edition *edition, enum cut_kind cut)
{
    bool wanted = false;
    for (int encoding = 0; encoding < ENCODING_KINDS; encoding++)
        wanted |= edition_is_asked(edition, cut, encoding);
    return wanted;
}

static void follow_cut(struct edition *after, struct edition *before, const struct diff *edit,
                       enum cut_kind cut, GArray *dirty)
{
    if (!cut_suits(cut, &before->zone->projection))
        chunks_list(edition_chunks(after, cut), dirty);
    else if (edit && hash_equal(art_identity(after->zone->art), art_identity(before->zone->art)))
        after->cuts[cut].chunks = chunks_after_edit(edition_chunks(before, cut), edit, dirty);
    else
        chunks_compare(edition_chunks(after, cut), edition_chunks(before, cut), dirty);
}

void edition_follow(struct edition *after, struct edition *before, const struct diff *edit,
                    GArray *dirty[CUT_KINDS])
{
    g_atomic_rc_box_release(after->demand);
    after->demand = g_atomic_rc_box_acquire(before->demand);
    for (int cut = 0; cut < CUT_KINDS; cut++)
        if (is_wanted(after, cut))
            follow_cut(after, before, edit, cut, dirty[cut]);
}
