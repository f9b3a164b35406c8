// Host items pass once through a step that adds `rounds` of arithmetic to reading them. With
// `returned`, CPU steps read a result of the same size.
$param int count = 1, size = 1048576, rounds = 0, returned = 0;

[uint32_t x[size] : i];
[uint32_t y[returned ? size : 1] : i];
[uint32_t first : i];
env -> [x : {0..count}];

{pass : i} parallel=grid(size);
{pass : i} <- [x : i] -> [y : i];
(peek : i) <- [y : i] -> [first : i];
env -> {pass : {0..count}}, (peek : {0..count});
[first] -> env;
