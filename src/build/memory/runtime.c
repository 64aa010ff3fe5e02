/* Is linked into a program that is built for `check_memory`. It sets the sanitizers' options, copies
   their reports into a file, and looks for leaks when the program ends.

   LeakSanitizer would have to trace the process, which the sandbox allows nobody. So this notes each
   block that AddressSanitizer hands out, and at the end follows all pointers from the variables that
   still exist. A block that it does not reach has leaked. `report.rs` reads what is written here. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#define FRAME "  at %s:%l in %f"
#define COMMON_OPTIONS "detect_leaks=0:color=never:stack_trace_format='" FRAME "'"

enum {
    /* Unwinding through libraries is slow, so it is done for only so many blocks. */
    MOST_UNWOUND = 20000,
    MOST_FRAMES = 30,
    /* glibc's record of a thread is at least this large, and leads to its thread-specific data. */
    THREAD_RECORD = 1792,
    MILLISECONDS_FOR_THREADS = 300,
};

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
void __sanitizer_symbolize_pc(void *pc, const char *format, char *text, size_t size);
void __sanitizer_print_stack_trace(void);
size_t __asan_get_alloc_stack(void *block, void **frames, size_t most, int *thread);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);
int __real_main(int, char **, char **);
_Noreturn void __real_exit(int);
extern char __executable_start[], etext[];

typedef struct {
    uintptr_t start;
    size_t size;
    /* Where the program called what allocated it, such as `getline`; 0 if that is not known. */
    uintptr_t caller;
    /* The rank in which blocks were allocated. */
    uint64_t number : 63, is_reached : 1;
} Block;

/* A hash table with linear probing. The search for leaks packs and sorts it. */
static Block *blocks;
static size_t capacity, count, allocations;
static char lock, is_closed;
static __thread char is_in_hook;

static char report_path[4096];
static pid_t first_process;
/* The stack holds live variables from `stack_bottom` up. The arguments and environment end it. */
static char *stack_bottom, *stack_top, *arguments;
static jmp_buf registers;
static Block **pending;
static size_t pending_count;

const char *__asan_default_options(void) {
    /* A larger stack for returned frames makes deep recursion very slow. */
    return COMMON_OPTIONS ":allocator_may_return_null=1:detect_odr_violation=0:quarantine_size_mb=64"
                          ":detect_stack_use_after_return=1:max_uar_stack_size_log=16:handle_sigill=1";
}

const char *__ubsan_default_options(void) { return COMMON_OPTIONS ":print_stacktrace=1"; }

const char *__asan_default_suppressions(void) { return ""; }

/* The sanitizers call this with all that they print, even if standard error is closed. They hold
   their locks then, so it avoids the functions that they intercept. */
void __sanitizer_on_print(const char *text) {
    size_t size = 0;
    while (((const volatile char *)text)[size]) size++;
    long file = syscall(SYS_openat, AT_FDCWD, report_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    syscall(SYS_write, file, text, size);
    syscall(SYS_close, file);
}

static _Noreturn void end_now(int status) {
    for (;;) syscall(SYS_exit_group, status);
}

/* This is `std::__glibcxx_assert_fail`, which an index past the size of a vector leads to. */
void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line, const char *function, const char *condition) {
    __sanitizer_on_print("ERROR: LibraryCheck: ");
    __sanitizer_on_print(condition ? condition : "");
    __sanitizer_on_print("\n");
    __sanitizer_print_stack_trace();
    end_now(1);
}

static void *reserve(size_t size) {
    void *memory = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) return memory;
    __sanitizer_on_print("ERROR: AddressSanitizer: out-of-memory\n");
    end_now(1);
}

static void take_lock(void) {
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) sched_yield();
}

static void release_lock(void) { __atomic_clear(&lock, __ATOMIC_RELEASE); }

static size_t home_of(uintptr_t start) {
    return (uint64_t)start * 0x9E3779B97F4A7C15u >> (64 - __builtin_ctzll(capacity));
}

static size_t slot_of(uintptr_t start) {
    size_t at = home_of(start);
    while (blocks[at].start && blocks[at].start != start) at = (at + 1) & (capacity - 1);
    return at;
}

static void grow(void) {
    Block *old = blocks;
    size_t old_capacity = capacity;
    capacity = capacity ? capacity * 2 : 1024;
    blocks = reserve(capacity * sizeof *blocks);
    for (size_t at = 0; at < old_capacity; at++)
        if (old[at].start) blocks[slot_of(old[at].start)] = old[at];
    if (old) munmap(old, old_capacity * sizeof *old);
}

typedef struct {
    uintptr_t caller;
    int has_left_hook;
} CallerSearch;

static _Unwind_Reason_Code find_caller(struct _Unwind_Context *frame, void *data) {
    CallerSearch *search = data;
    uintptr_t pc = _Unwind_GetIP(frame);
    int is_in_program = pc >= (uintptr_t)__executable_start && pc < (uintptr_t)etext;
    if (is_in_program && search->has_left_hook) search->caller = pc;
    search->has_left_hook |= !is_in_program;
    return search->caller ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void on_allocation(const volatile void *start, size_t size) {
    if (is_closed || is_in_hook) return;
    is_in_hook = 1;
    CallerSearch search = {0};
    if (allocations < MOST_UNWOUND) _Unwind_Backtrace(find_caller, &search);
    take_lock();
    if (++count * 4 > capacity * 3) grow();
    blocks[slot_of((uintptr_t)start)] = (Block){(uintptr_t)start, size, search.caller, allocations++, 0};
    release_lock();
    is_in_hook = 0;
}

static void on_release(const volatile void *start) {
    if (is_closed || is_in_hook) return;
    is_in_hook = 1;
    take_lock();
    size_t mask = capacity - 1, gap = slot_of((uintptr_t)start);
    if (blocks[gap].start) {
        /* Later entries move up, so that no search stops at the gap. */
        for (size_t at = (gap + 1) & mask; blocks[at].start; at = (at + 1) & mask)
            if (((at - home_of(blocks[at].start)) & mask) >= ((at - gap) & mask)) {
                blocks[gap] = blocks[at];
                gap = at;
            }
        blocks[gap].start = 0;
        count--;
    }
    release_lock();
    is_in_hook = 0;
}

/* A heapsort, since `qsort` would allocate. */
static void sift(size_t at, size_t end) {
    Block moved = blocks[at];
    for (size_t child; (child = 2 * at + 1) < end; at = child) {
        child += child + 1 < end && blocks[child + 1].start > blocks[child].start;
        if (blocks[child].start < moved.start) break;
        blocks[at] = blocks[child];
    }
    blocks[at] = moved;
}

static void sort_blocks(void) {
    count = 0;
    for (size_t at = 0; at < capacity; at++)
        if (blocks[at].start) blocks[count++] = blocks[at];
    for (size_t at = count / 2; at--;) sift(at, count);
    for (size_t end = count; end-- > 1;) {
        Block last = blocks[end];
        blocks[end] = blocks[0];
        blocks[0] = last;
        sift(0, end);
    }
}

/* A pointer into a block, or just past it, keeps it. */
static void reach(uintptr_t address) {
    if (address < blocks[0].start) return;
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(blocks[middle].start <= address ? &low : &high) = middle;
    }
    Block *block = &blocks[low];
    if (block->is_reached || address - block->start > block->size) return;
    block->is_reached = 1;
    pending[pending_count++] = block;
}

static void scan(const void *start, size_t size) {
    uintptr_t at = ((uintptr_t)start + sizeof at - 1) & -sizeof at;
    for (; at + sizeof at <= (uintptr_t)start + size; at += sizeof at) reach(*(uintptr_t *)at);
}

/* AddressSanitizer keeps some local variables apart, in frames that the stack points to. */
static void scan_stack(void *start, size_t size) {
    scan(start, size);
    void *apart = __asan_get_current_fake_stack(), *from, *to;
    for (void **word = start; (char *)(word + 1) <= (char *)start + size; word++)
        if (__asan_addr_is_in_fake_stack(apart, *word, &from, &to)) scan(from, (char *)to - (char *)from);
}

static void scan_pending(void) {
    while (pending_count) {
        Block *block = pending[--pending_count];
        scan((void *)block->start, block->size);
    }
}

/* Scans an executable's or a library's variables, and notes where the loader's code ends. */
static int scan_object(struct dl_phdr_info *object, size_t size, void *loader_end) {
    for (int at = 0; at < object->dlpi_phnum; at++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[at];
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS && object->dlpi_tls_data) scan(object->dlpi_tls_data, part->p_memsz);
        if (part->p_type != PT_LOAD) continue;
        if (part->p_flags & PF_W) scan((void *)start, part->p_memsz);
        if (object->dlpi_addr == getauxval(AT_BASE)) *(uintptr_t *)loader_end = start + part->p_memsz;
    }
    return 0;
}

/* A thread that has been joined may be listed for a moment longer. */
static int is_only_thread(void) {
    struct stat threads;
    for (int waited = 0; waited < MILLISECONDS_FOR_THREADS; waited++, usleep(1000))
        if (fstatat(AT_FDCWD, "/proc/self/task", &threads, 0) == 0 && threads.st_nlink == 3) return 1;
    return 0;
}

static void print_frame(void *pc) {
    char text[2048];
    __sanitizer_symbolize_pc(pc, FRAME "\n", text, sizeof text);
    __sanitizer_on_print(text);
}

static void report_leaks(void) {
    size_t lost = 0, bytes = 0;
    Block *first = 0;
    for (Block *block = blocks; block < blocks + count; block++) {
        if (block->is_reached) continue;
        lost++;
        bytes += block->size;
        if (!first || block->number < first->number) first = block;
    }
    if (!first) return;
    char text[128];
    snprintf(text, sizeof text, "ERROR: LeakCheck: %zu byte%s in %zu block%s\n", bytes, bytes == 1 ? "" : "s",
             lost, lost == 1 ? "" : "s");
    __sanitizer_on_print(text);
    if (first->caller) print_frame((void *)first->caller);
    void *frames[MOST_FRAMES];
    size_t depth = __asan_get_alloc_stack((void *)first->start, frames, MOST_FRAMES, &(int){0});
    /* Each of these has been moved back into its call, as the symbolizer does once more. */
    for (size_t at = 0; at < depth; at++) print_frame((char *)frames[at] + 1);
}

/* This priority puts it after the program's own destructors. A forked child leaves its parent's
   blocks to its parent, and the variables of a thread that still runs are out of reach. */
__attribute__((destructor(101))) static void find_leaks(void) {
    if (is_closed || is_in_hook || getpid() != first_process || !is_only_thread()) return;
    if (!stack_bottom) {
        setjmp(registers);
        stack_bottom = __builtin_frame_address(0);
    }
    /* So are those of a program that ends on a stack of its own making. */
    if ((uintptr_t)(stack_top - stack_bottom) > UINT32_MAX) return;
    is_closed = 1;
    sort_blocks();
    if (!count) return;
    pending = reserve(count * sizeof *pending);
    uintptr_t loader_end = 0;
    dl_iterate_phdr(scan_object, &loader_end);
    scan((void *)pthread_self(), THREAD_RECORD);
    scan_stack(registers, sizeof registers);
    scan_stack(stack_bottom, stack_top - stack_bottom);
    scan_pending();
    /* The loader keeps blocks for threads that have ended. */
    for (Block *block = blocks; block < blocks + count; block++) {
        void *frames[2];
        if (block->is_reached || __asan_get_alloc_stack((void *)block->start, frames, 2, &(int){0}) < 2) continue;
        if ((uintptr_t)frames[1] >= getauxval(AT_BASE) && (uintptr_t)frames[1] < loader_end) reach(block->start);
    }
    scan_pending();
    report_leaks();
}

/* What is left on the stack of calls that have returned must not hide a leak. */
int __wrap_main(int argc, char **argv, char **envp) {
    int status = __real_main(argc, argv, envp);
    stack_bottom = arguments;
    return status;
}

_Noreturn void __wrap_exit(int status) {
    /* The child of a `vfork` shares these variables. */
    if (getpid() == first_process) {
        setjmp(registers);
        stack_bottom = __builtin_frame_address(0);
    }
    __real_exit(status);
}

_Noreturn void __wrap__exit(int status) {
    find_leaks();
    end_now(status);
}

_Noreturn void __wrap__Exit(int status) { __wrap__exit(status); }

/* This avoids functions such as `strncmp`, which a course may have its students write. */
static void start(int argc, char **argv, char **envp) {
    const char *home = ".";
    for (; *envp; envp++)
        if (sscanf(*envp, "HOME=%c", &(char){0}) == 1) home = *envp + sizeof "HOME=" - 1;
    snprintf(report_path, sizeof report_path, "%s/" REPORT_FILE, home);
    arguments = (char *)argv;
    stack_top = (char *)envp;
    first_process = getpid();
    grow();
    pthread_atfork(take_lock, release_lock, release_lock);
    __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
}

/* This runs before any constructor, and after AddressSanitizer's own start. */
__attribute__((used, section(".preinit_array"))) static void (*const starts)(int, char **, char **) = start;
