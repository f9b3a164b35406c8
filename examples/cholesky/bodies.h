/* The steps on tiles, for a file that has included its half of steps/linalg and defined TILE_STEP.
 */

TILE_STEP(potrf)
{
    CNC_POTRF('L', size, a);
}

TILE_STEP(trsm)
{
    CNC_TRSM('R', 'L', 'T', 'N', size, size, 1, diagonal, a);
}

TILE_STEP(syrk)
{
    CNC_SYRK('L', 'N', size, size, -1, left, 1, a);
}

TILE_STEP(gemm)
{
    CNC_GEMM('N', 'T', size, size, size, -1, left, above, 1, a);
}
