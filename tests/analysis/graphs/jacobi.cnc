$param int n = 16;
$param double eps = 0.5;
[double u[64] : t, i];
[double change : t] reduce=max;
<sweep : t, i>;
<test : t>;
<sweep> :: {relax};
<test> :: (decide);
env -> [u : 0, {0..n}], <sweep : 0, {0..n}>, <test : 0>;
{relax : t, i}
    <- [l @ u : t, i-1] $when(i > 0), [c @ u : t, i], [r @ u : t, i+1] $when(i < n-1)
    -> [out @ u : t+1, i], [change : t];
(decide : t) <- [e @ change : t] -> <sweep : t+1, {0..n}> $when(e > eps), <test : t+1> $when(e > eps);
[u : $last, {0..n}] -> env;
