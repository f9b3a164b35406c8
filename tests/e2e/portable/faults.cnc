// Runs that must fail. Each fault follows from an item's value, so only the runtime can find it.
$param int64_t twice = 0, missing = 0, unkept = 0, cycle = 0, failing = -1, failing_host = -1;
$param int64_t factor = 1, divisor = 1, index = 0, room = 1, length = 1;

[int64_t knobs[8] : ()];
env -> {turn : ()};
{turn : ()} -> [knobs : ()];

[int made : i];
env -> {make : {0..4}};
{make : i} <- [knobs : ()] -> [made : i == 3 && knobs[0] ? 2 : i] $when(!(i == 1 && knobs[1]));

// Many steps wait behind the one that lacks its input.
[int chain : i];
env -> {follow : {0..1000}};
{follow : i} <- [made : 1] $when(i == 0), [chain : i - 1] $when(i > 0) -> [link @ chain : i];

[int result : i];
env -> {finish : 5};
{finish : i} <- [knobs : ()], [chain : 999] -> [result : i] $when(!knobs[2]);

[int hen : i];
[int egg : i];
env -> {breed : ()};
{breed : ()} <- [knobs : ()] -> (lay : 1) $when(knobs[3]), (hatch : 1) $when(knobs[3]);
(lay : i) <- [hen : i] -> [egg : i];
(hatch : i) <- [egg : i] -> [hen : i];

[int checked[64] : i];
env -> {verify : {0..8}}, (inspect : {0..8});
{verify : i} parallel=team;
{verify : i} -> [checked : i];
(inspect : i) <- [checked : i];

[int computed : i];
env -> {compute : 4};
{compute : i} <- [knobs : ()] -> [computed : i * knobs[4] / knobs[5] + knobs[knobs[6]]];

[char huge[size] : size];
[int few[<= 4] : i];
env -> {claim : 6};
{claim : i} <- [knobs : ()] -> [huge : knobs[7]], [few : i];

[result : 5], [computed], [huge], [few] -> env;
