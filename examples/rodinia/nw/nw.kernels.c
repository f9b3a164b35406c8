/* A tile is itself a wavefront, of blocks. It keeps the latest score of each column and each row,
 * arranged so that the blocks of one anti-diagonal find theirs side by side. */
#include "nw.cnc.h"

#include "../support/unrolled.h"
#include "blosum.h"

#define BLOCK 4

CNC_FUNC int column_slot(int x, int blocks)
{
    return x % BLOCK * blocks + x / BLOCK;
}

CNC_FUNC int row_slot(int y, int blocks)
{
    return y % BLOCK * blocks + (blocks - 1 - y / BLOCK);
}

CNC_STEP(align)
{
    const int y0 = (int)i * size, x0 = (int)j * size;
    const int rows = min(size, n - y0), columns = min(size, n - x0);
    CNC_SHARED(int64_t, sums, blocks);
    CNC_SHARED(int, corners, blocks);
    CNC_SHARED(int, column_score, size);
    CNC_SHARED(int, row_score, size);
    CNC_SHARED(int, column_residue, size);
    CNC_SHARED(int, row_residue, size);
    CNC_SHARED(int, scores, RESIDUES *RESIDUES);

    CNC_FOR (k, RESIDUES * RESIDUES)
        scores[k] = blosum[k];
    CNC_FOR (k, size) {
        column_score[column_slot(k, blocks)] = above ? above[k + 1] : -(x0 + k + 1) * penalty;
        row_score[row_slot(k, blocks)] = left ? left[k] : -(y0 + k + 1) * penalty;
        column_residue[column_slot(k, blocks)] = k < columns ? across[k] : 0;
        row_residue[row_slot(k, blocks)] = k < rows ? down[k] * RESIDUES : 0;
    }
    CNC_FOR (b, blocks) {
        corners[b] = above ? above[b * BLOCK] : -(x0 + b * BLOCK) * penalty;
        sums[b] = 0;
    }
    CNC_SYNC();

    for (int d = 0; d < 2 * blocks - 1; d++) {
        const int first = max(0, d - blocks + 1);
        CNC_FOR (k, min(d + 1, blocks) - first) {
            const int b = first + k, r = b + blocks - 1 - d; /* the block's first slots */
            int up[BLOCK], residue[BLOCK], corner = corners[b];
            int64_t sum = sums[b];
            IN_BLOCK (x) {
                up[x] = column_score[x * blocks + b];
                residue[x] = column_residue[x * blocks + b];
            }
            int last[BLOCK];
            IN_BLOCK (y) {
                const bool is_row = (d - b) * BLOCK + y < rows;
                int diagonal = corner, score = corner = row_score[y * blocks + r];
                int row_sum = 0; /* quicker in 32 bits, for which `main` limits the penalty */
                IN_BLOCK (x) {
                    const int match = diagonal + scores[row_residue[y * blocks + r] + residue[x]];
                    score = max(max(match, up[x] - penalty), score - penalty);
                    diagonal = up[x];
                    up[x] = is_row ? score : up[x];
                    row_sum += b * BLOCK + x < columns ? score : 0;
                }
                sum += is_row ? row_sum : 0;
                last[y] = score;
            }
            IN_BLOCK (x) {
                column_score[x * blocks + b] = up[x];
                row_score[x * blocks + r] = last[x];
            }
            corners[b] = corner;
            sums[b] = sum;
        }
        CNC_SYNC();
    }

    CNC_FOR (k, size) {
        bottom[k + 1] = column_score[column_slot(k, blocks)];
        right[k] = row_score[row_slot(k, blocks)];
    }
    CNC_SUM(int64_t, sum, b, blocks, sums[b]);
    CNC_ONCE
    {
        bottom[0] = corners[0];
        *total = sum + (so_far ? *so_far : 0);
    }
}
