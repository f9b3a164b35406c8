// `width` independent chains of `n` steps, each of which sleeps for `nap` microseconds.
$param int n = 4, width = 2, nap = 0, fail_at = -1;
$param string label = "";
$let int last = n - 1;

[int count : t, i];
[int result : i];
[int letters : ()];

env -> (link : {0..n}, {0..width}), {scale : {0..width}}, (spell : ());

(link : t, i) <- [before @ count : t - 1, i] $when(t > 0) -> [after @ count : t, i];
{scale : i} <- [count : last, i] -> [result : i];
(spell : ()) -> [letters : ()];

[result : 0], [letters] -> env;
