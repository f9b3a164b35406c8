/* The part of the C library that step code may use, as C defines it on the host. */
/* clang-format off */

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
#ifdef __CUDACC__
typedef long intptr_t;
typedef unsigned long uintptr_t;
#endif

#define CNC_DEFINE_WIDTH(bits, fast) \
    typedef int##bits##_t int_least##bits##_t; \
    typedef uint##bits##_t uint_least##bits##_t; \
    typedef int##fast##_t int_fast##bits##_t; \
    typedef uint##fast##_t uint_fast##bits##_t;

CNC_DEFINE_WIDTH(8, 8)
CNC_DEFINE_WIDTH(16, 64)
CNC_DEFINE_WIDTH(32, 64)
CNC_DEFINE_WIDTH(64, 64)

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX 9223372036854775807L
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX ((size_t)-1)
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
#define ULLONG_MAX UINT64_MAX
#define INTMAX_MAX INT64_MAX
#define INTMAX_MIN INT64_MIN
#define UINTMAX_MAX UINT64_MAX
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#define INTMAX_C(value) value##L
#define UINTMAX_C(value) value##UL

#ifndef NULL
#define NULL 0
#endif

#ifndef INT_MAX
#define CHAR_BIT 8
#define UCHAR_MAX UINT8_MAX
#define SHRT_MAX INT16_MAX
#define SHRT_MIN INT16_MIN
#define USHRT_MAX UINT16_MAX
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define LONG_MIN INT64_MIN
#define ULONG_MAX UINT64_MAX
#endif

#ifndef M_PI
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

/* ---- <math.h> ----
 *
 * Both languages overload these names, which makes sqrt(2) and fmax(x, 0.0) ambiguous. Here each
 * takes doubles, as in C, and the one that ends in `f` takes floats. */

#ifdef CNC_HAS_DOUBLE
typedef double cnc_real;
#else
typedef float cnc_real;
#endif

#define CNC_MATH(one, two) \
    one(acos) one(acosh) one(asin) one(asinh) one(atan) one(atanh) one(cbrt) one(ceil) one(cos) \
    one(cosh) one(erf) one(erfc) one(exp) one(exp2) one(expm1) one(fabs) one(floor) one(lgamma) \
    one(log) one(log10) one(log1p) one(log2) one(logb) one(rint) one(round) one(sin) one(sinh) \
    one(sqrt) one(tan) one(tanh) one(tgamma) one(trunc) \
    two(atan2) two(copysign) two(fdim) two(fmax) two(fmin) two(fmod) two(hypot) two(nextafter) \
    two(pow) two(remainder)

#define CNC_REAL_1(f) CNC_INLINE cnc_real cnc_##f(cnc_real x) { return f(x); }
#define CNC_REAL_2(f) CNC_INLINE cnc_real cnc_##f(cnc_real x, cnc_real y) { return f(x, y); }
CNC_MATH(CNC_REAL_1, CNC_REAL_2)
CNC_INLINE cnc_real cnc_fma(cnc_real x, cnc_real y, cnc_real z) { return fma(x, y, z); }
CNC_INLINE cnc_real cnc_ldexp(cnc_real x, int power) { return ldexp(x, power); }

#ifndef FP_NORMAL
enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };
#endif

CNC_INLINE int cnc_classify(cnc_real x, bool is_float)
{
#ifdef CNC_HAS_DOUBLE
    const cnc_real least = is_float ? FLT_MIN : DBL_MIN;
#else
    const cnc_real least = FLT_MIN;
#endif
    if (isnan(x) || isinf(x))
        return isnan(x) ? FP_NAN : FP_INFINITE;
    return x == 0 ? FP_ZERO : fabs(x) < least ? FP_SUBNORMAL : FP_NORMAL;
}

#undef isnormal
#undef nan
#define fpclassify(x) cnc_classify(x, sizeof(x) == sizeof(float))
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define nan(payload) ((cnc_real)NAN)
#define nanf(payload) NAN

#ifndef __CUDACC__
#define CNC_FLOAT_1(name) CNC_OVERLOAD float name##f(float x) { return name(x); }
#define CNC_FLOAT_2(name) CNC_OVERLOAD float name##f(float x, float y) { return name(x, y); }
CNC_MATH(CNC_FLOAT_1, CNC_FLOAT_2)
CNC_OVERLOAD float fmaf(float x, float y, float z) { return fma(x, y, z); }
CNC_OVERLOAD float ldexpf(float x, int power) { return ldexp(x, power); }
CNC_OVERLOAD float scalbnf(float x, int power) { return ldexp(x, power); }
CNC_OVERLOAD float frexpf(float x, int *power) { return frexp(x, power); }
CNC_OVERLOAD float modff(float x, float *whole) { return modf(x, whole); }
CNC_OVERLOAD float nearbyintf(float x) { return rint(x); }
CNC_OVERLOAD int ilogbf(float x) { return ilogb(x); }
CNC_OVERLOAD long lrintf(float x) { return (long)rint(x); }
CNC_OVERLOAD long lroundf(float x) { return (long)round(x); }
CNC_OVERLOAD long lrint(cnc_real x) { return (long)rint(x); }
CNC_OVERLOAD long lround(cnc_real x) { return (long)round(x); }
CNC_OVERLOAD long labs(long x) { return x < 0 ? -x : x; }
CNC_INLINE int cnc_abs(int x) { return x < 0 ? -x : x; } /* OpenCL's own is unsigned */
#define abs cnc_abs
#define llabs labs
#define llrint lrint
#define llrintf lrintf
#define llround lround
#define llroundf lroundf
#define nearbyint cnc_rint
#define scalbn cnc_ldexp

/* OpenCL's functions have names that C leaves to the user. */
#define all cnc_own_all
#define any cnc_own_any
#define clamp cnc_own_clamp
#define clz cnc_own_clz
#define cross cnc_own_cross
#define degrees cnc_own_degrees
#define distance cnc_own_distance
#define dot cnc_own_dot
#define fract cnc_own_fract
#define hadd cnc_own_hadd
#define length cnc_own_length
#define mad cnc_own_mad
#define mix cnc_own_mix
#define normalize cnc_own_normalize
#define popcount cnc_own_popcount
#define radians cnc_own_radians
#define rotate cnc_own_rotate
#define rsqrt cnc_own_rsqrt
#define select cnc_own_select
#define shuffle cnc_own_shuffle
#define sign cnc_own_sign
#define smoothstep cnc_own_smoothstep
#define step cnc_own_step
#endif

#define acos cnc_acos
#define acosh cnc_acosh
#define asin cnc_asin
#define asinh cnc_asinh
#define atan cnc_atan
#define atan2 cnc_atan2
#define atanh cnc_atanh
#define cbrt cnc_cbrt
#define ceil cnc_ceil
#define copysign cnc_copysign
#define cos cnc_cos
#define cosh cnc_cosh
#define erf cnc_erf
#define erfc cnc_erfc
#define exp cnc_exp
#define exp2 cnc_exp2
#define expm1 cnc_expm1
#define fabs cnc_fabs
#define fdim cnc_fdim
#define floor cnc_floor
#define fma cnc_fma
#define fmax cnc_fmax
#define fmin cnc_fmin
#define fmod cnc_fmod
#define hypot cnc_hypot
#define ldexp cnc_ldexp
#define lgamma cnc_lgamma
#define log cnc_log
#define log10 cnc_log10
#define log1p cnc_log1p
#define log2 cnc_log2
#define logb cnc_logb
#define nextafter cnc_nextafter
#define pow cnc_pow
#define remainder cnc_remainder
#define rint cnc_rint
#define round cnc_round
#define sin cnc_sin
#define sinh cnc_sinh
#define sqrt cnc_sqrt
#define tan cnc_tan
#define tanh cnc_tanh
#define tgamma cnc_tgamma
#define trunc cnc_trunc

/* ---- min and max, in the type that C's arithmetic gives their two arguments ---- */

#define CNC_DEFINE_CHOICES(T) \
    CNC_OVERLOAD T cnc_lesser(T a, T b) { return b < a ? b : a; } \
    CNC_OVERLOAD T cnc_greater(T a, T b) { return b > a ? b : a; }

CNC_DEFINE_CHOICES(int)
CNC_DEFINE_CHOICES(uint32_t)
CNC_DEFINE_CHOICES(int64_t)
CNC_DEFINE_CHOICES(uint64_t)
CNC_DEFINE_CHOICES(float)
#ifdef CNC_HAS_DOUBLE
CNC_DEFINE_CHOICES(double)
#endif
#ifdef __CUDACC__
CNC_DEFINE_CHOICES(long long)
#endif

#undef min
#undef max
#define min(a, b) cnc_lesser(1 ? (a) : (b), 0 ? (a) : (b))
#define max(a, b) cnc_greater(1 ? (a) : (b), 0 ? (a) : (b))
