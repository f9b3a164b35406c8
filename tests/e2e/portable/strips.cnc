// Steps that work element by element, which a long range runs in strips.
$param int n = 1500, rounds = 2;
$param int fail_at = -1;

[int64_t factor[2] : ()];
[int64_t x : i];
[int64_t y : t, i];
[int64_t odd : i];

env -> [factor : ()], [x : {0..n}], {start : {0..n}}, {grow : {0..rounds}, {0..n}};

{start : i} <- [factor : ()], [x : i] -> [y : 0, i];

{grow : t, i}
    <- [old @ y : t, i], [first @ y : 0, i] $when(t > 0)
    -> [next @ y : t+1, i] $update(old), [odd : i] $when(t == 1);

[y : rounds, {0..n}], [odd : {n-2..n}] -> env;
