#include "sor.cnc.h"

/* The cells of one antidiagonal are independent, and taking the antidiagonals in turn gives what
 * the row-major order gives. */
CNC_STEP(sweep)
{
    /* The tile's part of the interior. */
    const int top = i == 0, bottom = min(size, n - 1 - (int)i * size) - 1;
    const int first = j == 0, last = min(size, n - 1 - (int)j * size) - 1;

    for (int diagonal = top + first; diagonal <= bottom + last; diagonal++) {
        const int start = max(top, diagonal - last), end = min(bottom, diagonal - first) + 1;
        CNC_FOR (k, end - start) {
            const int y = start + k, x = diagonal - y, at = y * size + x;
            const double up = y > 0 ? tile[at - size] : north[(size - 1) * size + x];
            const double down = y < size - 1 ? tile[at + size] : south[x];
            const double left = x > 0 ? tile[at - 1] : west[at + size - 1];
            const double right = x < size - 1 ? tile[at + 1] : east[at - x];
            tile[at] = 0.3125 * (up + down + left + right) - 0.25 * tile[at];
        }
        CNC_SYNC();
    }
}
