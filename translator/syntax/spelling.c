#include "translator/syntax/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "translator/syntax/limits.h"

enum { MOST_EDITS = 3 };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int differ(char a, char b)
{
    return tolower((unsigned char)a) != tolower((unsigned char)b);
}

/* The letters to add, drop, change or swap with a neighbour, ignoring case. It stops counting
 * once there must be more than `limit`. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length, int limit)
{
    int rows[3][MAX_NAME_BYTES + 1];
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;

    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        int least = row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + differ(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && !differ(a[i - 1], b[j - 2]) && !differ(a[i - 2], b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            least = smaller(least, row[j]);
        }
        if (least > limit)
            return least;
    }
    return rows[a_length % 3][b_length];
}

void guess_consider(struct guess *guess, const char *candidate)
{
    if (!candidate || strcmp(candidate, guess->typed) == 0)
        return;
    int typed = (int)strlen(guess->typed), known = (int)strlen(candidate);
    int longer = typed > known ? typed : known;
    int limit = guess->best ? guess->distance - 1 : smaller((longer + 1) / 3, MOST_EDITS);
    if (longer > MAX_NAME_BYTES || abs(typed - known) > limit)
        return;

    int distance = edit_distance(guess->typed, typed, candidate, known, limit);
    if (distance <= limit) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_hint(struct arena *arena, const struct guess *guess)
{
    return guess->best ? arena_printf(arena, "; did you mean '%s'?", guess->best) : "";
}
