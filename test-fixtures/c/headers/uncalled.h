void reported(void);
static inline void never_called(void) { reported(); }
