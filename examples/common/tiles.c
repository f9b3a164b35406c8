#include "examples/common/tiles.h"

#include <string.h>

#include "examples/common/fatal.h"

/* How much of tile `index` lies within `length`. */
static size_t extent(size_t length, size_t tile, size_t index)
{
    return length - index * tile < tile ? length - index * tile : tile;
}

static size_t offset_in_matrix(struct tiling t, size_t i, size_t j, size_t y)
{
    return ((i * t.height + y) * t.columns + j * t.width) * t.element_size;
}

void *cut_into_tiles(struct tiling t, const void *matrix)
{
    const size_t down = tiles_to_cover(t.rows, t.height);
    const size_t across = tiles_to_cover(t.columns, t.width);
    const size_t pitch = t.width * t.element_size;
    char *const tiles = allocate(down * across, t.height * pitch);
    char *row = tiles;
    for (size_t i = 0; i < down; i++)
        for (size_t j = 0; j < across; j++)
            for (size_t y = 0; y < t.height; y++, row += pitch) {
                size_t bytes = 0;
                if (y < extent(t.rows, t.height, i)) {
                    bytes = extent(t.columns, t.width, j) * t.element_size;
                    memcpy(row, (const char *)matrix + offset_in_matrix(t, i, j, y), bytes);
                }
                memset(row + bytes, 0, pitch - bytes);
            }
    return tiles;
}

void paste_tile(struct tiling t, size_t i, size_t j, const void *tile, void *matrix)
{
    for (size_t y = 0; y < extent(t.rows, t.height, i); y++)
        memcpy((char *)matrix + offset_in_matrix(t, i, j, y),
               (const char *)tile + y * t.width * t.element_size,
               extent(t.columns, t.width, j) * t.element_size);
}
