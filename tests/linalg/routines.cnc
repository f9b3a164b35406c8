// Each routine of steps/linalg with each choice of options, in both precisions, checked by loops.
$link "openblas";
$param int m = 19, n = 11, k = 6;
$param int fault = 0;
$let int room = max(m, max(n, k)) * max(m, max(n, k));

[double a[room] : r, v];
[double b[room] : r, v];
[double c[room] : r, v];
[double d[room] : r, v];
[float as[room] : r, v];
[float bs[room] : r, v];
[float cs[room] : r, v];
[float ds[room] : r, v];
[int pivots[2 * room] : r, v];
[int right : ()] reduce=sum;

// The routine, and a bit for each of its options.
<cases : r, v>;
env -> <cases : {0..5}, {0..16}>;
<cases> :: (make), {apply}, (check);

(make : r, v) -> [a : r, v], [b : r, v], [c : r, v], [as : r, v], [bs : r, v], [cs : r, v];
{apply : r, v}
    <- [a : r, v], [b : r, v], [c : r, v], [as : r, v], [bs : r, v], [cs : r, v]
    -> [d : r, v] $update(c), [ds : r, v] $update(cs), [pivots : r, v];
(check : r, v)
    <- [a : r, v], [b : r, v], [c : r, v], [d : r, v], [ds : r, v], [pivots : r, v]
    -> [right];

[right : ()] -> env;
