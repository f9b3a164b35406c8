#include "queens.cnc.h"

/* On a full board every column is attacked, which ends the search. */
CNC_STEP(place)
{
    uint32_t attacked = 0;
    int64_t queens = earlier * n + column;
    for (int distance = 1; distance <= row + 1; distance++, queens /= n) {
        const uint32_t bit = 1U << queens % n;
        attacked |= bit | bit << distance | bit >> distance;
    }
    *safe = (int)(~attacked & ((1U << n) - 1));
    *solutions = row == n - 1;
}
