/* Grids from spreadsheets. libcsv splits the text; this decides which cells are the grid.
 * docs/grids.md has the rules. */
#include "formats/grids.h"

#include <csv.h>
#include <stdarg.h>
#include <string.h>

enum {
    SLICE_BYTES = 1 << 14, /* parsed between looks for a failure, since libcsv cannot be stopped */
    MAX_CELL_BYTES = 1 << 12,
    MAX_TITLE_ROWS = 16,
};

struct row {
    int number; /* from 1, as a spreadsheet shows it */
    int cells;
    int used; /* up to the last one that is not empty */
};

/* Rows of one kind that were passed over. */
struct skipped {
    int count;
    int first;
};

struct sheet {
    struct art *art;
    struct replaced_layer replaced;
    struct error *err;
    bool failed;

    /* The row being read. */
    struct row row;
    uint32_t codes[MAX_ZONE_SIDE];
    bool has_code;                 /* a number or a tile's name, so it is no title */
    char *last_word;               /* its last cell that is neither */
    struct error first_word_error; /* what is wrong with it, unless it is a title */

    /* From the first row with a tile. Empty rows at the end are dropped afterwards. */
    struct grid *grid;
    struct row rows[MAX_ZONE_SIDE];
    int row_count;
    int height; /* up to the last row with a tile */

    int names; /* cells that give their tile by its name */
    bool starts_with_name;

    char *title;
    struct skipped titles, above, blank;
};

static void skip(struct skipped *skipped, int row_number)
{
    if (skipped->count++ == 0)
        skipped->first = row_number;
}

/* Spreadsheets and pandas may write a whole number as 2.0 or 2,0; but 2,000 may be thousands. */
static bool parse_code(const char *text, uint32_t *code)
{
    uint64_t value = 0;
    const char *next = text;
    for (; g_ascii_isdigit(*next) && value <= UINT32_MAX; next++)
        value = value * 10 + (uint64_t)(*next - '0');
    if (next == text || value > UINT32_MAX)
        return false;
    if ((*next == '.' || *next == ',') && next[1] == '0' && strlen(next) != strlen(".000"))
        next += 1 + strspn(next + 1, "0");
    *code = (uint32_t)value;
    return *next == '\0';
}

static void fail_at_cell(const struct sheet *sheet, struct error *err)
{
    fail_in(err, "row %d, column %d", sheet->row.number, sheet->row.cells);
}

/* Words above the grid are a title or column headings, unless they share their row with a tile or
 * repeat, as a misspelt row of walls would. */
static void take_word(struct sheet *sheet, const char *word)
{
    fail_at_cell(sheet, sheet->err);
    sheet->failed = sheet->height > 0 || sheet->has_code || sheet->titles.count == MAX_TITLE_ROWS ||
                    g_strcmp0(word, sheet->last_word) == 0;
    if (sheet->last_word)
        *sheet->err = sheet->first_word_error;
    sheet->first_word_error = *sheet->err;
    g_free(sheet->last_word);
    sheet->last_word = g_strdup(word);
    if (!sheet->title)
        sheet->title = g_strndup(word, 64);
}

static bool read_code(struct sheet *sheet, const char *text, uint32_t *code)
{
    struct tile_pos at = {sheet->row.cells - 1, sheet->row_count};
    bool is_number = parse_code(text, code);
    if (!is_number && !art_find(sheet->art, text, code, sheet->err)) {
        take_word(sheet, text);
        return false;
    }
    sheet->has_code = true;
    sheet->names += !is_number;
    sheet->starts_with_name |= !is_number && sheet->height == 0;
    if (sheet->last_word) {
        *sheet->err = sheet->first_word_error;
        sheet->failed = true;
    } else if (is_number && !grid_check_cell(sheet->art, sheet->replaced, at, *code, sheet->err)) {
        fail_at_cell(sheet, sheet->err);
        sheet->failed = true;
    }
    return !sheet->failed;
}

/* Text pasted from a web page or a document brings no-break spaces along. */
static void plain_spaces(char *text)
{
    static const char no_break_space[] = "\xc2\xa0";
    for (char *at = text; (at = strstr(at, no_break_space));) {
        *at++ = ' ';
        memmove(at, at + 1, strlen(at));
    }
}

static void take_cell(void *field, size_t size, void *context)
{
    struct sheet *sheet = context;
    if (sheet->failed)
        return;
    int x = sheet->row.cells++;
    char *text = field;
    /* libcsv trims only ASCII, and only outside quotes. */
    if (size > 0 && !(g_ascii_isgraph(text[0]) && g_ascii_isgraph(text[size - 1]))) {
        plain_spaces(text);
        size = strlen(g_strstrip(text));
    }
    if (size == 0)
        return;

    if (x >= MAX_ZONE_SIDE)
        sheet->failed = !fail(sheet->err, ERROR_INVALID,
                              "row %d has more cells than the limit of %d tiles a side",
                              sheet->row.number, MAX_ZONE_SIDE);
    else if (read_code(sheet, text, &sheet->codes[x]))
        sheet->row.used = x + 1;
}

static void keep_row(struct sheet *sheet)
{
    struct row row = sheet->row;
    if (sheet->row_count == MAX_ZONE_SIDE) {
        if (row.used > 0)
            sheet->failed =
                !fail(sheet->err, ERROR_INVALID, "row %d passes the limit of %d tiles a side",
                      row.number, MAX_ZONE_SIDE);
        return;
    }
    grid_write_row(sheet->grid, (struct tile_pos){0, sheet->row_count}, row.used, sheet->codes);
    memset(sheet->codes, 0, sizeof *sheet->codes * row.used);
    sheet->rows[sheet->row_count++] = row;
    if (row.used > 0)
        sheet->height = sheet->row_count;
}

static void take_row(G_GNUC_UNUSED int terminator, void *context)
{
    struct sheet *sheet = context;
    if (sheet->failed)
        return;
    struct row *row = &sheet->row;
    bool is_blank = row->used == 0 && row->cells <= 1;
    if (sheet->last_word) {
        skip(&sheet->titles, row->number);
    } else if (row->used == 0 && sheet->height == 0) {
        if (!is_blank)
            skip(&sheet->above, row->number);
    } else if (is_blank && sheet->rows[0].cells > 1) {
        skip(&sheet->blank, row->number);
    } else {
        row->cells = MAX(row->cells, 1); /* in a single column, a blank line is an empty cell */
        keep_row(sheet);
    }
    *row = (struct row){.number = row->number + 1};
    sheet->has_code = false;
    g_clear_pointer(&sheet->last_word, g_free);
}

/* The last row with a separator decides, since a title may hold any punctuation. Beside semicolons
 * a comma is a decimal mark, and beside either a tab is padding. */
static unsigned char choose_separator(const uint8_t *text, size_t size, char line_end)
{
    while (size > 0 && g_ascii_isspace(text[size - 1]))
        size--;
    while (size > 0) {
        const uint8_t *before = memrchr(text, line_end, size);
        size_t start = before ? (size_t)(before - text) : 0;
        for (const char *separator = ";,\t"; *separator; separator++)
            if (memchr(text + start, *separator, size - start))
                return (unsigned char)*separator;
        size = start;
    }
    return ',';
}

static int is_line_feed(unsigned char c)
{
    return c == '\n';
}

static int is_padding(unsigned char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static bool parse(struct sheet *sheet, const uint8_t *text, size_t size)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL);
    csv_set_realloc_func(&parser, g_realloc);
    /* libcsv would count CRLF as two rows. A lone CR ends lines only where no LF does. */
    bool has_line_feeds = memchr(text, '\n', size) != NULL;
    if (has_line_feeds) {
        csv_set_term_func(&parser, is_line_feed);
        csv_set_space_func(&parser, is_padding);
    }
    csv_set_delim(&parser, choose_separator(text, size, has_line_feeds ? '\n' : '\r'));

    bool runaway = false;
    for (size_t at = 0; at < size && !sheet->failed && !runaway; at += SLICE_BYTES) {
        csv_parse(&parser, text + at, MIN(size - at, SLICE_BYTES), take_cell, take_row, sheet);
        runaway = csv_get_buffer_size(&parser) > MAX_CELL_BYTES;
    }
    /* Strict only now: a stray quote in a title is harmless, but an open one swallows rows. */
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (!sheet->failed && runaway)
        sheet->failed = !fail(sheet->err, ERROR_MALFORMED,
                              "row %d: a quote is never closed, or a cell passes %d bytes",
                              sheet->row.number, MAX_CELL_BYTES);
    if (!sheet->failed && csv_fini(&parser, take_cell, take_row, sheet) != 0)
        sheet->failed = !fail(sheet->err, ERROR_MALFORMED, "row %d: a quote is never closed",
                              sheet->row.number);
    csv_free(&parser);
    return !sheet->failed;
}

/* Names the row that differs from most, rather than from the first, which may be the odd one. */
static bool fail_ragged(const struct sheet *sheet)
{
    const struct row *usual = sheet->rows, *end = sheet->rows + sheet->height;
    int most = 0;
    for (const struct row *row = sheet->rows; row < end; row++) {
        int alike = 0;
        for (const struct row *other = row; other < end; other++)
            alike += other->cells == row->cells;
        if (alike > most) {
            most = alike;
            usual = row;
        }
    }
    const struct row *odd = sheet->rows;
    while (odd + 1 < end && odd->cells >= usual->cells && odd->used <= usual->cells)
        odd++;
    return fail(sheet->err, ERROR_INVALID,
                "row %d has %d cell%s, but row %d has %d; every row needs the same number",
                odd->number, odd->cells, odd->cells == 1 ? "" : "s", usual->number, usual->cells);
}

/* The grid ends at the last column with a tile. Any row may have separators after that. */
static bool find_width(const struct sheet *sheet, int *width)
{
    int most_cells = 0;
    *width = 0;
    for (int y = 0; y < sheet->height; y++) {
        *width = MAX(*width, sheet->rows[y].used);
        most_cells = MAX(most_cells, sheet->rows[y].cells);
    }
    for (int y = 0; y < sheet->height; y++) {
        struct row row = sheet->rows[y];
        /* Below "1,2,3," the row "4,5," may as well be short as end in void. */
        bool in_doubt = row.cells == *width && row.used < *width && most_cells > *width;
        if (row.cells < *width || in_doubt)
            return fail_ragged(sheet);
    }
    return true;
}

G_GNUC_PRINTF(2, 3) static void warn(GPtrArray *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(warnings, g_utf8_make_valid(message, -1));
}

static void warn_of_rows(GPtrArray *warnings, struct skipped rows, const char *reason)
{
    if (rows.count == 1)
        warn(warnings, "left out row %d: %s", rows.first, reason);
    else if (rows.count > 1)
        warn(warnings, "left out %d rows from row %d on: %s", rows.count, rows.first, reason);
}

static void warn_of_omissions(const struct sheet *sheet, int width, GPtrArray *warnings)
{
    if (sheet->title) {
        g_autofree char *reason = g_strdup_printf("taken for a title (\"%s\")", sheet->title);
        warn_of_rows(warnings, sheet->titles, reason);
    }
    const struct row *first = &sheet->rows[0];
    if (sheet->starts_with_name && sheet->names == 1 && first->used == 1 && width > 1)
        warn(warnings, "row %d has only a tile's name, above codes; if it is a title, reword it",
             first->number);
    warn_of_rows(warnings, sheet->above, "empty, above the grid; write 0 in a cell to keep it");

    /* Blank lines after the last row are too common to mention. */
    int last = sheet->rows[sheet->height - 1].number;
    struct skipped inside = {last - sheet->rows[0].number + 1 - sheet->height, sheet->blank.first};
    warn_of_rows(warnings, inside, "blank, without even separators");

    struct skipped below = {0};
    for (int y = sheet->height; y < sheet->row_count; y++)
        if (sheet->rows[y].cells > 1)
            skip(&below, sheet->rows[y].number);
    warn_of_rows(warnings, below, "empty, below the grid; write 0 in a cell to keep it");

    if (sheet->rows[0].cells > width + 1)
        warn(warnings, "left out the empty columns after column %d; write 0 in a cell to keep one",
             width);
}

static struct zone *zone_of_sheet(struct sheet *sheet, const struct biome *biome,
                                  GPtrArray *warnings)
{
    if (sheet->height == 0) {
        if (sheet->title)
            *sheet->err = sheet->first_word_error;
        else
            fail(sheet->err, ERROR_INVALID, "the grid is empty; it needs a code or a tile's name");
        return NULL;
    }
    int width;
    if (!find_width(sheet, &width))
        return NULL;
    struct zone *zone = zone_new_in_biome(width, sheet->height, biome, sheet->err);
    for (struct tile_pos at = {0, 0}; at.y < sheet->height; at.y++) {
        grid_read_row(sheet->grid, at, width, sheet->codes);
        grid_write_row(zone_grid_to_write(zone, 0), at, width, sheet->codes);
    }
    if (warnings)
        warn_of_omissions(sheet, width, warnings);
    return zone;
}

struct zone *grid_read_csv(const struct bytes *text, const struct biome *biome,
                           struct replaced_layer replaced, GPtrArray *warnings, struct error *err)
{
    if (memchr(text->data, '\0', text->size)) {
        fail(err, ERROR_MALFORMED,
             "this is not UTF-8 text; save a workbook or UTF-16 text as \"CSV UTF-8\"");
        return NULL;
    }
    size_t mark = byte_order_mark_size(text->data, text->size);

    g_autofree struct sheet *sheet = g_new0(struct sheet, 1);
    sheet->art = biome->art;
    sheet->replaced = replaced;
    sheet->err = err;
    sheet->row.number = 1;
    sheet->grid = grid_new(MAX_ZONE_SIDE, MAX_ZONE_SIDE);
    bool parsed = parse(sheet, text->data + mark, text->size - mark);
    struct zone *zone = parsed ? zone_of_sheet(sheet, biome, warnings) : NULL;
    grid_free(sheet->grid);
    g_free(sheet->last_word);
    g_free(sheet->title);
    return zone;
}
