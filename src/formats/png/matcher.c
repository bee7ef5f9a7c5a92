#include "formats/png/matcher.h"

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/vectors.h"

enum {
    WORD = sizeof(uint64_t),
    STEP = 32, /* bytes that are compared at a time */
    HEAD = MAX_MATCH_LENGTH % STEP,
    SAMPLE_STEP = 1999, /* a prime, so that samples fall all over the tiles */
    HASHED_BYTES = 6,
    MIN_MATCH = 4,   /* a shorter one takes more bits than its bytes do */
    GOOD_MATCH = 64, /* looking further than this costs more time than it saves bytes */
};

struct search {
    const uint8_t *here;
    size_t max_length;       /* a step more than that can be read */
    size_t distance, length; /* the best so far */
};

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* The tiles behind a tile lie this many bytes back, and a shift to either side. */
static inline size_t row_of_tiles(const struct matcher *matcher)
{
    return matcher->stride * matcher->spacing.down;
}

bool matcher_pays(const struct matcher *matcher)
{
    size_t left = (size_t)matcher->spacing.across;
    size_t above_left = row_of_tiles(matcher) + matcher->spacing.shift;
    size_t above_right = row_of_tiles(matcher) - matcher->spacing.shift;
    bool in_window = above_left <= MAX_MATCH_DISTANCE && above_right <= above_left;
    int balance = 0;
    for (size_t at = above_left + left; at + 2 * WORD <= matcher->size; at += SAMPLE_STEP) {
        const uint8_t *here = matcher->scanlines + at;
        if (word_at(here) == 0)
            continue;
        bool repeats = memcmp(here, here - left, 2 * WORD) == 0 ||
                       (in_window && (memcmp(here, here - above_left, 2 * WORD) == 0 ||
                                      memcmp(here, here - above_right, 2 * WORD) == 0));
        balance += repeats ? 1 : -1;
    }
    return balance >= 0;
}

/* How many bytes two steps start with alike. The compiler's own vectors cannot tell it. */
static inline size_t common_in_step(const uint8_t *a, const uint8_t *b)
{
#ifdef __SSE2__
    uint32_t same = 0;
    for (size_t i = 0; i < STEP; i += sizeof(__m128i)) {
        __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(a + i)),
                                       _mm_loadu_si128((const void *)(b + i)));
        same |= (uint32_t)_mm_movemask_epi8(equal) << i;
    }
    return ~same ? (size_t)__builtin_ctz(~same) : STEP;
#else
    for (size_t i = 0; i < STEP; i += WORD)
        if (word_at(a + i) != word_at(b + i))
            return i + (size_t)__builtin_ctzll(word_at(a + i) ^ word_at(b + i)) / 8;
    return STEP;
#endif
}

/* Of two places with the same head. */
static inline size_t common_length(const uint8_t *a, const uint8_t *b, size_t limit)
{
    for (size_t length = HEAD; length < limit; length += STEP) {
        size_t more = common_in_step(a + length, b + length);
        if (more < STEP)
            return MIN(length + more, limit);
    }
    return limit;
}

/* Nonzero if that many bytes, less than a word, are not all the same. */
static inline uint64_t difference(const uint8_t *a, const uint8_t *b, int count)
{
    return (word_at(a) ^ word_at(b)) & ((UINT64_C(1) << 8 * count) - 1);
}

/* True if no match could be longer. */
static inline bool try_distance(struct search *search, size_t distance)
{
    const uint8_t *here = search->here;
    /* Only a match that goes on past the best one's end can beat it. */
    const uint8_t *end = here + search->length + 1 - MIN_MATCH;
    if (difference(end, end - distance, MIN_MATCH) | difference(here, here - distance, HEAD))
        return false;
    size_t length = common_length(here, here - distance, search->max_length);
    search->distance = length > search->length ? distance : search->distance;
    search->length = MAX(length, search->length);
    return length == search->max_length;
}

/* The distances to the same pixel of the tiles around, and to the row above. */
struct neighbours {
    size_t left, above_left, above_right;
    bool is_narrow; /* so that the window holds more tiles, and the rest pay too */
    size_t above, far_right, row_above;
};

/* One that is out of reach becomes 1, which is always safe to try. */
static inline size_t in_reach(size_t distance, size_t position)
{
    return distance - 1 < MIN(position, MAX_MATCH_DISTANCE) ? distance : 1;
}

static inline struct neighbours neighbours_at(const struct matcher *matcher, size_t position)
{
    size_t left = (size_t)matcher->spacing.across;
    size_t row = row_of_tiles(matcher);
    size_t above_right = row - matcher->spacing.shift;
    return (struct neighbours){
        in_reach(left, position),           in_reach(row + matcher->spacing.shift, position),
        in_reach(above_right, position),    2 * row <= MAX_MATCH_DISTANCE,
        in_reach(2 * row, position),        in_reach(above_right - left, position),
        in_reach(matcher->stride, position)};
}

static inline bool try_neighbours(struct search *search, const struct neighbours *near)
{
    return try_distance(search, 1) || try_distance(search, near->left) ||
           try_distance(search, near->above_left) || try_distance(search, near->above_right) ||
           (near->is_narrow &&
            (try_distance(search, near->above) || try_distance(search, near->far_right) ||
             try_distance(search, near->row_above)));
}

/* Notes this place instead. One that has left the window gives another, which is safe to try. */
static inline size_t distance_to_last_seen(struct matcher *matcher, size_t position)
{
    uint64_t bytes = word_at(matcher->scanlines + position) << 8 * (WORD - HASHED_BYTES);
    uint16_t *seen =
        &matcher->last_seen[bytes * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MATCHER_HASH_BITS)];
    size_t distance = (position - *seen - 1) % MAX_MATCH_DISTANCE + 1;
    *seen = (uint16_t)position;
    return distance;
}

/* Writes the tokens that start before `end`, and returns their end. This loop is half of a bake, so
 * its caller checks the bounds. */
static inline struct token *match_until(struct matcher *matcher, struct neighbours near, size_t end,
                                        size_t max_length, struct token *next)
{
    const uint8_t *scanlines = matcher->scanlines;
    size_t position = matcher->position;
    while (position < end) {
        const uint8_t *here = scanlines + position;
        struct search search = {here, max_length, 0, MIN_MATCH - 1};
        /* Looked up first, so that the processor does it while the neighbours are tried. */
        size_t seen = distance_to_last_seen(matcher, position);
        if (!try_neighbours(&search, &near) && search.length < GOOD_MATCH)
            try_distance(&search, seen);
        *next++ = (struct token){(uint16_t)search.distance,
                                 (uint16_t)(search.distance ? search.length : *here)};
        position += search.distance ? search.length : 1;
    }
    matcher->position = position;
    return next;
}

/* Bytes that are known to be zero: from the end of a row's pixels to the start of the next's. */
struct blank {
    size_t start, end;
};

static inline struct blank blank_after(const struct matcher *matcher, size_t y)
{
    int width = (int)matcher->stride - 1;
    size_t start =
        y * matcher->stride + 1 + CLAMP(bounds_row(matcher->clip, (int)y).max + 1, 0, width);
    size_t end =
        (y + 1) * matcher->stride + 1 + CLAMP(bounds_row(matcher->clip, (int)y + 1).min, 0, width);
    return (struct blank){start, MIN(end, matcher->size)};
}

/* Writes at least one token, and at most `room`, on the way to the blank's end. */
static inline struct token *advance(struct matcher *matcher, struct neighbours near,
                                    struct blank blank, struct token *next, size_t room)
{
    size_t position = matcher->position;
    size_t left = matcher->size - position;
    if (position > blank.start && position + MAX_MATCH_LENGTH <= blank.end) {
        *next = (struct token){1, MAX_MATCH_LENGTH};
        matcher->position += MAX_MATCH_LENGTH;
        return next + 1;
    }
    if (position == 0 || left < STEP + MIN_MATCH) {
        *next = (struct token){.value = matcher->scanlines[matcher->position++]};
        return next + 1;
    }
    if (left <= STEP + MAX_MATCH_LENGTH)
        return match_until(matcher, near, position + 1, left - STEP, next);
    size_t goal = position <= blank.start ? blank.start + 1 : blank.end;
    size_t safe = position + MIN(room, left - STEP - MAX_MATCH_LENGTH);
    return match_until(matcher, near, MIN(goal, safe), MAX_MATCH_LENGTH, next);
}

WITH_AVX2 size_t matcher_next(struct matcher *matcher, struct token *tokens, size_t capacity)
{
    struct token *next = tokens;
    const struct token *full = tokens + capacity;
    for (size_t y = matcher->position / matcher->stride;
         next < full && matcher->position < matcher->size; y++) {
        struct blank blank = blank_after(matcher, y);
        struct neighbours near = neighbours_at(matcher, matcher->position);
        while (next < full && matcher->position < blank.end)
            next = advance(matcher, near, blank, next, (size_t)(full - next));
    }
    return (size_t)(next - tokens);
}
