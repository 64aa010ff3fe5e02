int added(const char *left, const char *right);
