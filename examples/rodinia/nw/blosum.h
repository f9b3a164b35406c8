#ifndef EXAMPLES_RODINIA_NW_BLOSUM_H
#define EXAMPLES_RODINIA_NW_BLOSUM_H

enum { RESIDUES = 10 };

/* BLOSUM62, for R N D C Q E G H I L. */
/* clang-format off */
CNC_CONST int blosum[RESIDUES * RESIDUES] = {
     5,  0, -2, -3,  1,  0, -2,  0, -3, -2,
     0,  6,  1, -3,  0,  0,  0,  1, -3, -3,
    -2,  1,  6, -3,  0,  2, -1, -1, -3, -4,
    -3, -3, -3,  9, -3, -4, -3, -3, -1, -1,
     1,  0,  0, -3,  5,  2, -2,  0, -3, -2,
     0,  0,  2, -4,  2,  5, -2,  0, -3, -3,
    -2,  0, -1, -3, -2, -2,  6, -2, -4, -4,
     0,  1, -1, -3,  0,  0, -2,  8, -3, -3,
    -3, -3, -3, -1, -3, -3, -4, -3,  4,  2,
    -2, -3, -4, -1, -2, -3, -4, -3,  2,  4,
};
/* clang-format on */

#endif
