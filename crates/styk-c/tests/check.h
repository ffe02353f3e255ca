// What the C and C++ tests share. They run in the root of the checkout, or beside a copy of its examples.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <styk.h>

#define CHECK(condition) \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "%s:%d: %s is false; the last error: %s\n", __FILE__, __LINE__, #condition, \
                            styk_last_error()), \
                    exit(1)))
#define OK(call) CHECK((call) == STYK_OK)
// The call has this error, whose message holds this text.
#define FAILS(call, status, text) CHECK((call) == STYK_ERROR_##status && strstr(styk_last_error(), text))
#define NEAR(a, b, tolerance) CHECK(fabs((a) - (b)) <= (tolerance))
#define SAME(a, b) CHECK(strcmp(a, b) == 0)
#define LENGTH(array) (sizeof(array) / sizeof *(array))

#ifdef __cplusplus
#define THROWS(expression, text) \
    do { \
        std::string message; \
        try { \
            (void)(expression); \
        } catch (const styk::Error& error) { \
            message = error.what(); \
        } \
        CHECK(message.find(text) != std::string::npos); \
    } while (0)
#endif
