// Each inclusion defines `assert` anew. Krait itself knows what a call of it means.

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert assert
#endif

#if __STDC_VERSION__ >= 201112L || !defined __STRICT_ANSI__
#define static_assert _Static_assert
#endif
