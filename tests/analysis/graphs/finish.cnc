$param int n = 16, most = 100, every = 10;
$param double eps = 0.5;
[double u : t, i];
[double change : t] reduce=max;
[double result : i];
env -> [u : 0, {0..n}], (sweep : 0);
(sweep : t) -> {relax : t, {0..n}}, (decide : t);
(finish : t) <- [u : t, {0..n}] -> [result : {0..n}];
{relax : t, i}
    <- [l @ u : t, i-1] $when(i > 0), [c @ u : t, i], [r @ u : t, i+1] $when(i < n-1)
    -> [out @ u : t+1, i], [change : t];
(decide : t) <- [e @ change : t]
    -> (sweep : t+1) $when(e > eps && t < most), (finish : t+1) $when(e <= eps || t == most),
       (save : t+1) $when(e > eps && t % every == 0);
(save : t) <- [u : t, {0..n}];
[result] -> env;
