#include "smith_waterman.cnc.h"

/* `row` moves down the tile, and each cell of `column` moves across it. */
CNC_STEP(align)
{
    const int height = (int)min((int64_t)size, CNC_LENGTH(a) - i * size);
    const int width = (int)min((int64_t)size, CNC_LENGTH(b) - j * size);
    int best = 0;
    for (int y = 0; y < height; y++) {
        int diagonal = row[0];
        int cell = row[0] = column[y];
        for (int x = 0; x < width; x++) {
            const int paired = diagonal + (a[i * size + y] == b[j * size + x] ? match : mismatch);
            diagonal = row[x + 1];
            cell = row[x + 1] = max(max(paired, 0), max(diagonal, cell) + gap);
            best = max(best, cell);
        }
        column[y] = cell;
    }
    *score = best;
}
