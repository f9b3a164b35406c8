// Needleman-Wunsch alignment: a wavefront over the tiles of the score matrix, which is never
// stored. A tile passes on its edge: the bottom row from the corner to its left, and then the
// right column, upwards, to the corner above it.

$param int n = 2048, penalty = 10;
$param int tile = 256;
$require(n > 0 && tile > 0, "n and tile must be positive");

$let int size = min(tile, n), tiles = (n + size - 1) / size;

[uint8_t down[min(size, n - i * size)] : i];        // the two sequences
[uint8_t across[min(size, n - j * size)] : j];
[int edge[2 * size + 1] : i, j];
[int64_t total : i, j];                             // of the cells of tiles (i, 0) to (i, j)

env -> [down : {0..tiles}], [across : {0..tiles}], {align : {0..tiles}, {0..tiles}};

{align : i, j} parallel=team, threads=min(size, 1024), shared=24 * size + 408;
{align : i, j}
    <- [down : i], [across : j],
       [above @ edge : i-1, j] $when(i > 0),
       [left @ edge : i, j-1] $when(j > 0),
       [so_far @ total : i, j-1] $when(j > 0)
    -> [edge : i, j], [total : i, j];

[edge : tiles-1, {0..tiles}], [total : {0..tiles}, tiles-1] -> env;
