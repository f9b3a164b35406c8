// Parameters of each type, the arithmetic of tag functions, wide keys, and how items print.
$param int64_t a;
$param int b = 2;
$param double scale = 0.1;
$param float shift = 1.5;
$let int64_t quotient = a / b;
$let double scaled = scale * a;
$require(b < 100, "b must be below 100");

[int64_t keyed : which, value];
[double real : ()];
[float single[3] : ()];
[int8_t tiny : ()];
[uint16_t narrow[2] : ()];
[int64_t wide : k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15, k16, k17, k18,
    k19, k20, k21, k22, k23, k24, k25, k26, k27, k28, k29, k30, k31];

env -> {show : a};
{show : x} -> [o0 @ keyed : 0, x / b],
              [o1 @ keyed : 1, x % b],
              [o2 @ keyed : 2, wrap(x, b)],
              [o3 @ keyed : 3, min(x, b) - max(x, -b)],
              [o4 @ keyed : 4, x < 0 && !(b == 0) ? -x : (x >> 1) ^ (b << 4) | x & 1],
              [real : ()], [single : ()], [tiny : ()], [narrow : ()];

env -> {deep : -a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
    23, 24, 25, 26, 27, 28, 29, 30, {-1..1}};
{deep : k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15, k16, k17, k18, k19,
    k20, k21, k22, k23, k24, k25, k26, k27, k28, k29, k30, k31}
    -> [wide : k0, k1, k2, k3, k4, k5, k6, k7, k8, k9, k10, k11, k12, k13, k14, k15, k16, k17, k18,
        k19, k20, k21, k22, k23, k24, k25, k26, k27, k28, k29, k30, k31];

[wide], [narrow], [tiny], [single], [real], [keyed] -> env;
