#include "lufact.cnc.h"

/* Blocks are stored by columns. The arithmetic is Linpack's, in its order. */
#define AT(block, row, column) (block)[(int64_t)(column)*n + (row)]

CNC_FUNC void swap(CNC_GLOBAL double *a, CNC_GLOBAL double *b)
{
    const double first = *a;
    *a = *b;
    *b = first;
}

/* Leaves U on and above the diagonal, and the multipliers below it. */
CNC_STEP(factor)
{
    const int columns = (int)CNC_LENGTH(pivots);
    for (int p = 0; p < columns; p++) {
        const int row = (int)k * size + p, below = row + 1;
        CNC_MAX(double, largest, r, n - row, fabs(AT(block, row + r, p)));
        CNC_MIN(int, pivot, r, n - row, fabs(AT(block, row + r, p)) == largest ? row + r : n - 1);
        CNC_ONCE
        {
            pivots[p] = pivot;
        }
        CNC_FOR (c, columns - p)
            swap(&AT(block, row, p + c), &AT(block, pivot, p + c));
        CNC_SYNC();

        const double scale = largest > 0 ? -1 / AT(block, row, p) : 0;
        CNC_FOR (r, n - below)
            AT(block, below + r, p) *= scale;
        CNC_SYNC();
        CNC_FOR2 (c, columns - p - 1, r, n - below)
            AT(block, below + r, p + 1 + c) += AT(block, row, p + 1 + c) * AT(block, below + r, p);
        CNC_SYNC();
    }
}

CNC_STEP(update)
{
    const int columns = (int)(CNC_LENGTH(block) / n);
    for (int p = 0; p < CNC_LENGTH(pivots); p++) {
        const int row = (int)k * size + p, below = row + 1;
        CNC_FOR (c, columns)
            swap(&AT(block, row, c), &AT(block, pivots[p], c));
        CNC_SYNC();
        CNC_FOR2 (c, columns, r, n - below)
            AT(block, below + r, c) += AT(block, row, c) * AT(panel, below + r, p);
        CNC_SYNC();
    }
}

/* Back substitution, from the block's last column to its first. */
CNC_STEP(solve)
{
    for (int p = (int)(CNC_LENGTH(panel) / n) - 1; p >= 0; p--) {
        const int row = (int)k * size + p;
        CNC_ONCE
        {
            x[row] /= AT(panel, row, p);
        }
        CNC_SYNC();
        CNC_FOR (r, row)
            x[r] -= x[row] * AT(panel, r, p);
        CNC_SYNC();
    }
}
