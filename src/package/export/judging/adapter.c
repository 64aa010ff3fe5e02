/* The program at the end of this file was written for another judge. This part calls it with the
 * arguments that it expects (JUROR_FROM), and turns its ending into this judge's (JUROR_TO).
 * It starts no process, and needs GCC or Clang with the GNU C library. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#endif

#define JUROR_IS(a, b) (strcmp(a, b) == 0)

static int juror_argc, juror_stdout, juror_stderr;
static char **juror_argv;
static const char *juror_folder = ".";

static char *juror_path(const char *name) {
    char *path = (char *)malloc(strlen(juror_folder) + strlen(name) + 2);
    sprintf(path, "%s/%s", juror_folder, name);
    return path;
}

/* The start of a file, which is then removed. It is empty if there is no such file. */
static char *juror_take(const char *name) {
    char *text = (char *)calloc(4097, 1);
    FILE *file = fopen(juror_path(name), "rb");
    if (file) text[fread(text, 1, 4096, file)] = 0, fclose(file);
    remove(juror_path(name));
    return text;
}

static void juror_put(const char *name, double number) {
    FILE *file = fopen(juror_path(name), "w");
    if (!file || fprintf(file, "%.12g\n", number) < 0 || fclose(file)) _exit(3);
}

/* A scale is the number that means full marks. -1 is a fraction or a percentage, and with -2 any
 * number earns nothing. A share outside 0 to 1 means that the program has failed. */
static double juror_scaled(const char *text, double scale) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || scale == 0) return -1;
    if (scale == -1) scale = number > 1 ? 100 : 1;
    return scale == -2 ? 0 : number / scale;
}

static double juror_share(int status, const char **message) {
    const char *printed = juror_take("juror-stdout"), *said = *message = juror_take("juror-stderr");
    if (JUROR_IS(JUROR_FROM, "testlib")) {
        if (!strncmp(said, "partially correct (", 19)) return juror_scaled(said + 19, JUROR_PARTIAL_SCALE);
        if (status == 7 && strstr(said, "points ")) return juror_scaled(strstr(said, "points ") + 7, JUROR_SCALE);
        return status == 0 ? 1 : status == 1 || status == 2 || status == 4 || status == 8 ? 0 : -1;
    }
    if (JUROR_IS(JUROR_FROM, "icpc")) {
        const char *score = juror_take("score.txt"), *multiplier = juror_take("score_multiplier.txt");
        if (!JUROR_IS(JUROR_TO, "icpc")) *message = juror_take("judgemessage.txt");
        if (status != 42) return status == 43 ? 0 : -1;
        if (JUROR_SCALE == -2) return 1;
        return *score ? juror_scaled(score, JUROR_SCALE) : *multiplier ? juror_scaled(multiplier, 1) : 1;
    }
    if (status != 0 || !strncmp(said, "Judge Failure", 13)) return -1;
    if (JUROR_IS(JUROR_FROM, "cms")) return juror_scaled(printed, 1);
    *message = juror_take("juror-message");
    double share = juror_scaled(juror_take("juror-score"), JUROR_SCALE);
    return share > 1 ? 1 : share;
}

static void juror_finish(int status, void *unused) {
    (void)unused;
#ifdef __cplusplus
    std::cout.flush(), std::clog.flush();
#endif
    fflush(NULL);
    if (JUROR_IS(JUROR_TO, "validator")) _exit(status == 0 ? 42 : 43);
    const char *message;
    double share = juror_share(status, &message);
    if (share > 0 && share < 1 && !JUROR_IS(JUROR_PARTIAL, "counts"))
        share = JUROR_IS(JUROR_PARTIAL, "rejected") ? 0 : -1;
    if (!(share >= 0 && share <= 1)) {
        /* Hydro takes anything on standard error for a verdict. */
        dprintf(JUROR_IS(JUROR_TO, "testlib") ? juror_stdout : juror_stderr,
                "the program ended with status %d and no usable verdict: %s\n", status, message);
        _exit(3);
    }
    if (JUROR_IS(JUROR_TO, "cms")) {
        dprintf(juror_stdout, "%.12g\n", share);
        dprintf(juror_stderr, "translate:%s\n", share == 1 ? "success" : share == 0 ? "wrong" : "partial");
        _exit(0);
    }
    if (JUROR_IS(JUROR_TO, "testlib")) {
        const char *start = share == 1 ? "ok " : "wrong answer ";
        if (share > 0 && share < 1) dprintf(juror_stderr, "points %.12f ", share);
        else if (strncmp(message, start, strlen(start))) dprintf(juror_stderr, "%s", start);
        dprintf(juror_stderr, "%s\n", message);
        _exit(share == 1 ? 0 : share == 0 ? 1 : 7);
    }
    FILE *file = fopen(juror_path("judgemessage.txt"), "a");
    if (file) fputs(message, file), fclose(file);
    /* A legacy package passes the test's points, since it wants a score and not a share. */
    if (share > 0 && juror_argc > 4 && strspn(juror_argv[4], "0123456789"))
        juror_put("score.txt", share * atof(juror_argv[4]));
    else if (share > 0 && share < 1) juror_put("score_multiplier.txt", share);
    _exit(share > 0 ? 42 : 43);
}

/* This runs first, so that juror_finish runs after all that the program does as it exits. */
__attribute__((constructor(101))) static void juror_prepare(int argc, char **argv) {
    juror_argc = argc, juror_argv = argv;
    on_exit(juror_finish, NULL);
}

/* Adds a checker's or an interactor's own arguments, and diverts what it prints. */
static const char **juror_arrange(const char **next) {
    if (juror_argc < 4) _exit(3);
    const int is_cms = JUROR_IS(JUROR_TO, "cms"), is_icpc = JUROR_IS(JUROR_TO, "icpc");
    const char *answer = juror_argv[is_cms || is_icpc ? 2 : 3], *output = juror_argv[is_cms ? 3 : 2];
    if (is_icpc) juror_folder = juror_argv[3], output = juror_path("juror-output");
    *next++ = juror_argv[1];
    if (JUROR_IS(JUROR_FROM, "icpc")) {
        *next++ = answer, *next++ = juror_path("");
        if (!is_icpc && !JUROR_INTERACTS && !freopen(output, "rb", stdin)) _exit(3);
    } else {
        if (is_icpc && !JUROR_INTERACTS) {
            static char block[1 << 16];
            FILE *copy = fopen(output, "wb");
            for (size_t size; copy && (size = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, size, copy);
            if (!copy || ferror(copy) || fclose(copy)) _exit(3);
        }
        const int is_answer_first = JUROR_IS(JUROR_FROM, "cms");
        *next++ = is_answer_first ? answer : output, *next++ = is_answer_first ? output : answer;
    }
    if (JUROR_IS(JUROR_FROM, "lemon")) {
        static char points[32];
        sprintf(points, "%.0f", (double)JUROR_SCALE);
        *next++ = points, *next++ = juror_path("juror-score"), *next++ = juror_path("juror-message");
    }
    juror_stdout = dup(1), juror_stderr = dup(2);
    if (!freopen(juror_path("juror-stderr"), "w", stderr)) _exit(3);
    if (!JUROR_INTERACTS && !freopen(juror_path("juror-stdout"), "w", stdout)) _exit(3);
    return next;
}

static int juror_start(void *program) {
    const char *stated[] = {JUROR_ARGUMENTS NULL}, **rest = stated;
    const char **all = (const char **)calloc(juror_argc + 8 + sizeof stated, sizeof *all), **next = all;
    *next++ = juror_argv[0];
    if (JUROR_IS(JUROR_TO, "validator")) {
        if (JUROR_IS(JUROR_FROM, "named")) *next++ = "/dev/stdin";
        if (juror_argc > 1) rest = (const char **)juror_argv + 1;
    } else {
        next = juror_arrange(next);
    }
    while (*rest) *next++ = *rest++;
    exit(((int (*)(int, const char **))program)((int)(next - all), all));
}
