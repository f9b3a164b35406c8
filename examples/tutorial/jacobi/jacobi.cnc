// The steady temperature of an n by n plate whose top edge is held at 1 and whose other edges are
// held at 0. Jacobi sweeps go on until no cell changes by more than eps.

$param int n = 4;
$param double eps = 1e-6;
$require(n > 0 && eps > 0, "n and eps must be positive");

[double u[n] : t, y] zeroed;        // row y after t sweeps
[double change : t] reduce=max;     // every row contributes, and the greatest is put

env -> {start : {0..n}}, {relax : 0, {0..n}}, (check : 0);

{start : y} -> [u : 0, y];

{relax : t, y} parallel=team;
{relax : t, y}
    <- [above @ u : t, y-1] $when(y > 0),
       [row @ u : t, y],
       [below @ u : t, y+1] $when(y < n-1)
    -> [next @ u : t+1, y], [change : t];

// The loop: an item's value decides whether there is another sweep.
(check : t)
    <- [change : t]
    -> $if (change > eps) { {relax : t+1, {0..n}}, (check : t+1) };

[u : $last, {0..n}] -> env;
