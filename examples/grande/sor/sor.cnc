// Successive over-relaxation in row-major order. A cell needs this sweep's values above it and to
// its left, so the tiles form a wavefront, and later sweeps follow close behind it.

$param int n = 1000, sweeps = 100, size = 64;
$require(size > 0 && size <= 4096, "size must be from 1 to 4096");
$let int tiles = (n + size - 1) / size;

[double grid[size * size] : t, i, j];       // tile (i, j) after t sweeps

env -> [grid : 0, {0..tiles}, {0..tiles}];
env -> {sweep : {0..sweeps}, {0..tiles}, {0..tiles}};

{sweep : t, i, j} parallel=team, threads=min(size, 256);
{sweep : t, i, j}
    <- [old @ grid : t, i, j],
       [north @ grid : t+1, i-1, j] $when(i > 0),
       [west @ grid : t+1, i, j-1] $when(j > 0),
       [south @ grid : t, i+1, j] $when(i < tiles-1),
       [east @ grid : t, i, j+1] $when(j < tiles-1)
    -> [tile @ grid : t+1, i, j] $update(old);

[grid : sweeps, {0..tiles}, {0..tiles}] -> env;
