#include "formats/png/matcher.h"

#include <glib.h>
#include <string.h>

#include "base/vectors.h"

enum {
    WORD = sizeof(uint64_t),
    SAMPLE_STEP = 1999, /* a prime, so that samples fall all over the tiles */
    HASHED_BYTES = 5,
    MIN_MATCH = 4,   /* a shorter one takes more bits than its bytes do */
    GOOD_MATCH = 16, /* looking further than this costs more time than it saves bytes */
};

struct search {
    const uint8_t *here;
    size_t max_distance, max_length; /* two words more than that length can be read */
    size_t distance, length;         /* the best so far */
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

static inline size_t common_length(const uint8_t *a, const uint8_t *b, size_t limit)
{
    for (size_t length = 0; length < limit; length += 2 * WORD) {
        uint64_t first = word_at(a + length) ^ word_at(b + length);
        uint64_t second = word_at(a + length + WORD) ^ word_at(b + length + WORD);
        if (first | second) {
            uint64_t in_second = -(uint64_t)(first == 0);
            length +=
                (in_second & WORD) + (size_t)__builtin_ctzll(first | (second & in_second)) / 8;
            return MIN(length, limit);
        }
    }
    return limit;
}

static inline void try_distance(struct search *search, size_t distance)
{
    /* Only a match that goes on past the best one's end can beat it. */
    const uint8_t *end = search->here + search->length + 1 - MIN_MATCH;
    if (distance - 1 >= search->max_distance || memcmp(end, end - distance, MIN_MATCH) != 0)
        return;
    size_t length = common_length(search->here, search->here - distance, search->max_length);
    if (length > search->length) {
        search->length = length;
        search->distance = distance;
    }
}

static inline struct token token_at(struct matcher *matcher, size_t position)
{
    const uint8_t *here = matcher->scanlines + position;
    size_t left = matcher->size - position;
    if (left < 2 * WORD + MIN_MATCH)
        return (struct token){.value = *here};

    struct search search = {here, MIN(position, MAX_MATCH_DISTANCE),
                            MIN(left - 2 * WORD, MAX_MATCH_LENGTH), 0, MIN_MATCH - 1};
    try_distance(&search, 1);
    if (search.length < search.max_length) {
        try_distance(&search, (size_t)matcher->spacing.across);
        try_distance(&search, row_of_tiles(matcher) + matcher->spacing.shift);
        try_distance(&search, row_of_tiles(matcher) - matcher->spacing.shift);
    }
    if (search.length < search.max_length && 2 * row_of_tiles(matcher) <= MAX_MATCH_DISTANCE) {
        /* Narrow rows bring more tiles within the window. */
        try_distance(&search, 2 * row_of_tiles(matcher));
        try_distance(&search,
                     row_of_tiles(matcher) - matcher->spacing.shift - matcher->spacing.across);
        try_distance(&search, matcher->stride);
    }
    if (search.length < GOOD_MATCH) {
        uint64_t hash = (word_at(here) << 8 * (WORD - HASHED_BYTES)) * UINT64_C(0x9e3779b97f4a7c15);
        uint32_t *seen = &matcher->last_seen[hash >> (64 - MATCHER_HASH_BITS)];
        try_distance(&search, position - *seen);
        *seen = (uint32_t)position;
    }
    return (struct token){(uint16_t)search.distance,
                          (uint16_t)(search.distance ? search.length : *here)};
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

WITH_AVX2 size_t matcher_next(struct matcher *matcher, struct token *tokens, size_t capacity)
{
    size_t count = 0;
    size_t position = matcher->position;
    size_t y = position / matcher->stride;
    struct blank blank = blank_after(matcher, y);
    for (; count < capacity && position < matcher->size; count++) {
        while (position >= blank.end)
            blank = blank_after(matcher, ++y);
        bool is_blank = position > blank.start && position + MAX_MATCH_LENGTH <= blank.end;
        struct token token =
            is_blank ? (struct token){1, MAX_MATCH_LENGTH} : token_at(matcher, position);
        tokens[count] = token;
        position += token.distance ? token.value : 1;
    }
    matcher->position = position;
    return count;
}
