$param int n = 10;
[int x : i];
[int y : i];
[int z : i] reduce=sum;
env -> (make : {-n..n}), (even : i in {-n..n}) $when(i % 2 == 0), (third : {-n..n});
(make : i) -> [x : i];
(even : i) <- [a @ x : i / 2], [b @ x : i % 3] $when(n > 2) -> [y : i / 2], [z : i / 4];
(third : i) <- $if (i & 1) { [v @ x : i >> 1] } $else { [v @ y : i / 2] } -> [z : wrap(i, 3)];
[z] -> env;
