// Iterates until converged, with steps on the host between those on a device, and $last.
$param int n = 8;
$param double eps = 0.01;

[double x : t, i];
[double change : t, i];
[double largest : t];
<go : t>;
<go> :: (spread), (test);

env -> {begin : {0..n}}, <go : 0>;
{begin : i} -> [x : 0, i];

(spread : t) -> {halve : t, {0..n}};
{halve : t, i} <- [before @ x : t, i] -> [after @ x : t + 1, i], [change : t, i];

(test : t) <- [changes @ change : t, {0..n}] -> [e @ largest : t], <go : t + 1> $when(e > eps);

[x : $last, {n - 2..n}], [largest : $last] -> env;
