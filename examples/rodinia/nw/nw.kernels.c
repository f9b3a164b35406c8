/* A tile keeps one score for each of its diagonals, counted from the bottom left. This front starts
 * as the tile's left and upper borders, and ends as its edge. Each anti-diagonal advances every
 * other score, from itself and its two neighbours. */
#include "nw.cnc.h"

#include "blosum.h"

/* Even places come first, so that an anti-diagonal's scores lie together. */
CNC_FUNC int place(int k, int size)
{
    return (k & 1) * (size + 1) + (k >> 1);
}

CNC_STEP(align)
{
    const int top = (int)i * size, side = (int)j * size;
    const int rows = min(size, n - top), columns = min(size, n - side);
    CNC_SHARED(int64_t, sums, size); /* of each column */
    CNC_SHARED(int, front, 2 * size + 2);
    CNC_SHARED(int, of_row, size); /* from the bottom row up */
    CNC_SHARED(int, of_column, size);
    CNC_SHARED(int, scores, RESIDUES *RESIDUES);

    CNC_FOR (k, RESIDUES * RESIDUES)
        scores[k] = blosum[k];
    CNC_FOR (r, rows) {
        of_row[r] = down[rows - 1 - r] * RESIDUES;
        front[place(r, size)] = left ? left[size + r] : -(top + rows - r) * penalty;
    }
    CNC_FOR (x, columns) {
        of_column[x] = across[x];
        sums[x] = 0;
    }
    CNC_FOR (x, columns + 1)
        front[place(rows + x, size)] = above ? above[x] : -(side + x) * penalty;
    CNC_SYNC();

    for (int d = 0; d < rows + columns - 1; d++) {
        const int x = max(0, d - (rows - 1)), r = max(0, rows - 1 - d);
        CNC_LOCAL int *const cells = front + place(x + r + 1, size);
        CNC_LOCAL const int *const beside = front + place(x + r, size);
        CNC_FOR (c, min(columns - x, rows - r)) {
            const int match = cells[c] + scores[of_row[r + c] + of_column[x + c]];
            const int best = max(match, max(beside[c], beside[c + 1]) - penalty);
            cells[c] = best;
            sums[x + c] += best;
        }
        CNC_SYNC();
    }

    CNC_FOR (k, rows + columns + 1)
        edge[k] = front[place(k, size)];
    CNC_SUM(int64_t, sum, x, columns, sums[x]);
    CNC_ONCE
    {
        *total = sum + (so_far ? *so_far : 0);
    }
}
