/* The skyline method: tallest first, each where its top is highest. All lengths here are in blocks.
 */
#include "world/packer.h"

#include <math.h>

enum { MAX_SIDE = MAX_SHEET_SIDE / PACKER_BLOCK };

struct skyline {
    int width;
    int depths[MAX_SIDE]; /* how far each column is filled */
};

static int blocks(int pixels)
{
    return ceil_div(pixels + 2 * PACKER_MARGIN, PACKER_BLOCK);
}

static bool is_oversized(const struct slot *slot)
{
    return blocks(MAX(slot->rect.width, slot->rect.height)) > MAX_SIDE;
}

/* Equals stay in their order, in which neighbours are often alike and compress well together. */
static int tallest_first(const void *left, const void *right)
{
    const struct slot *a = *(struct slot *const *)left;
    const struct slot *b = *(struct slot *const *)right;
    return blocks(b->rect.height) - blocks(a->rect.height);
}

/* About that of a square which holds them all. */
static int choose_width(const GPtrArray *waiting)
{
    double area = 0;
    int widest = 0;
    for (guint i = 0; i < waiting->len; i++) {
        const struct slot *slot = waiting->pdata[i];
        area += blocks(slot->rect.width) * blocks(slot->rect.height);
        widest = MAX(widest, blocks(slot->rect.width));
    }
    return CLAMP((int)ceil(sqrt(area)), widest, MAX_SIDE);
}

/* The highest place for something that wide. It starts at a step of the skyline. */
static struct scene_pos find_place(const struct skyline *skyline, int width)
{
    struct scene_pos best = {0, INT_MAX};
    for (int x = 0; x + width <= skyline->width; x++) {
        if (x > 0 && skyline->depths[x] == skyline->depths[x - 1])
            continue;
        int y = 0;
        for (int i = x; i < x + width && y < best.y; i++)
            y = MAX(y, skyline->depths[i]);
        if (y < best.y)
            best = (struct scene_pos){x, y};
    }
    return best;
}

static void put(struct slot *slot, struct scene_pos at, GArray *sheets)
{
    slot->sheet = (int)sheets->len - 1;
    slot->rect.left = at.x * PACKER_BLOCK + PACKER_MARGIN;
    slot->rect.top = at.y * PACKER_BLOCK + PACKER_MARGIN;
    struct sheet *sheet = &g_array_index(sheets, struct sheet, slot->sheet);
    sheet->width = MAX(sheet->width, (at.x + blocks(slot->rect.width)) * PACKER_BLOCK);
    sheet->height = MAX(sheet->height, (at.y + blocks(slot->rect.height)) * PACKER_BLOCK);
}

/* Adds a sheet with those that fit it, and leaves the others waiting. */
static void fill_sheet(GPtrArray *waiting, GArray *sheets)
{
    struct skyline skyline = {.width = choose_width(waiting)};
    g_array_set_size(sheets, sheets->len + 1);
    struct sheet refused = {INT_MAX, INT_MAX}; /* so nothing as large is tried again */
    guint left_over = 0;
    for (guint i = 0; i < waiting->len; i++) {
        struct slot *slot = waiting->pdata[i];
        struct sheet size = {blocks(slot->rect.width), blocks(slot->rect.height)};
        bool hopeless = size.width >= refused.width && size.height >= refused.height;
        struct scene_pos at =
            hopeless ? (struct scene_pos){0, MAX_SIDE} : find_place(&skyline, size.width);
        if (at.y + size.height > MAX_SIDE) {
            refused = hopeless ? refused : size;
            waiting->pdata[left_over++] = slot;
            continue;
        }
        for (int x = at.x; x < at.x + size.width; x++)
            skyline.depths[x] = at.y + size.height;
        put(slot, at, sheets);
    }
    g_ptr_array_set_size(waiting, (int)left_over);
}

GArray *pack_slots(const GPtrArray *slots)
{
    GArray *sheets = g_array_new(FALSE, TRUE, sizeof(struct sheet));
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < slots->len; i++) {
        struct slot *slot = slots->pdata[i];
        if (is_oversized(slot))
            put(slot, (struct scene_pos){0, 0}, g_array_set_size(sheets, sheets->len + 1));
        else
            g_ptr_array_add(waiting, slot);
    }
    g_ptr_array_sort(waiting, tallest_first);
    while (waiting->len > 0)
        fill_sheet(waiting, sheets);
    return sheets;
}
