/*
 * An LD_PRELOAD library that stands between a test's process and one board's files.
 *
 * FAULT_BOARD  the board's directory; nothing outside it is touched
 * FAULT_PLAN   a file that holds a struct plan, which may change while the process runs
 * FAULT_DISK   a directory that follows what would survive a power cut:
 *                names         the board's files and their inodes, as of the directory's last sync
 *                INODE.synced  a file's content as of its last sync
 *                INODE.live    a hard link, which keeps the unsynced content and stops the inode's reuse
 * FAULT_BACKUPS  if set, the plan counts the writes and syncs in the board's folder of backups too
 * FAULT_NO_SHM_LOCKS  if set, the board's file system refuses locks on files whose names end in -shm
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct plan {
    int countdown; /* The fault strikes at this write or sync from now; 0 for never. */
    int fault;     /* An errno, or a negated signal number. */
    int lasting;   /* Whether every later one fails too. */
    int struck;
};

enum kind { OTHER, BOARD_FILE, BOARD_DIRECTORY };

static const char *board, *disk;
static volatile struct plan *plan;

static void must(int succeeded, const char *what) {
    if (!succeeded) {
        perror(what);
        _exit(99);
    }
}

__attribute__((constructor)) static void start(void) {
    board = getenv("FAULT_BOARD");
    disk = getenv("FAULT_DISK");
    const char *path = getenv("FAULT_PLAN");
    if (path) {
        int fd = open(path, O_RDWR);
        plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        must(plan != MAP_FAILED, path);
        close(fd);
    }
}

static enum kind kind_of(int fd, char *path) {
    char link[40];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = board ? readlink(link, path, PATH_MAX - 1) : -1;
    if (length < 0) return OTHER;
    path[length] = 0;
    if (strncmp(path, board, strlen(board)) != 0) return OTHER;
    const char *name = path + strlen(board);
    if (!*name) return BOARD_DIRECTORY;
    if (getenv("FAULT_BACKUPS") && strncmp(name, "/backups", 8) == 0) return BOARD_FILE;
    return strncmp(name, "/board.db", 9) == 0 && !strstr(name, "-shm") ? BOARD_FILE : OTHER;
}

static int fails(int fd) {
    char path[PATH_MAX];
    if (!plan || (plan->countdown == 0 && !(plan->struck && plan->lasting)) || kind_of(fd, path) == OTHER) return 0;
    if (plan->countdown > 0 && --plan->countdown > 0) return 0;
    plan->struck = 1;
    if (plan->fault < 0) {
        raise(-plan->fault);
        return 0;
    }
    errno = plan->fault;
    return 1;
}

static char *on_disk(char *path, unsigned long inode, const char *suffix) {
    snprintf(path, PATH_MAX, "%s/%lu.%s", disk, inode, suffix);
    return path;
}

/* It reads through the caller's descriptor: closing one of its own would drop the process's locks. */
static void keep_content(int fd, const char *path, int out, char *target) {
    struct stat file;
    char buffer[1 << 15];
    must(fstat(fd, &file) == 0, path);
    must(link(path, on_disk(target, file.st_ino, "live")) == 0 || errno == EEXIST, path);
    ssize_t count;
    for (off_t at = 0; (count = pread(fd, buffer, sizeof buffer, at)) > 0; at += count) {
        must(syscall(SYS_write, out, buffer, count) == count, path);
    }
    must(count == 0, path);
    on_disk(target, file.st_ino, "synced");
}

static void keep_names(int out, char *target) {
    const char *names[] = {"board.marker", "board.db", "board.db-wal", "board.db-journal"};
    char path[PATH_MAX], pin[PATH_MAX];
    snprintf(pin, sizeof pin, "%s/pin", disk);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct stat file;
        snprintf(path, sizeof path, "%s/%s", board, names[i]);
        unlink(pin);
        if (link(path, pin) == 0) {
            must(stat(pin, &file) == 0 && rename(pin, on_disk(target, file.st_ino, "live")) == 0, path);
            dprintf(out, "%s %lu\n", names[i], (unsigned long) file.st_ino);
        }
    }
    snprintf(target, PATH_MAX, "%s/names", disk);
}

/* By rename and under a lock, so that a sync takes effect whole, in order, or not at all. */
static void make_durable(int fd) {
    char path[PATH_MAX], draft[PATH_MAX], target[PATH_MAX];
    enum kind kind = kind_of(fd, path);
    if (kind == OTHER) return;
    int lock = open(disk, O_RDONLY | O_CLOEXEC);
    must(lock >= 0 && flock(lock, LOCK_EX) == 0, disk);
    snprintf(draft, sizeof draft, "%s/draft", disk);
    int out = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    must(out >= 0, draft);
    if (kind == BOARD_FILE) {
        keep_content(fd, path, out, target);
    } else {
        keep_names(out, target);
    }
    must(close(out) == 0 && rename(draft, target) == 0, target);
    close(lock);
}

static int synchronise(int fd, long call) {
    if (fails(fd)) return -1;
    if (disk) make_durable(fd);
    return syscall(call, fd);
}

int fsync(int fd) { return synchronise(fd, SYS_fsync); }

int fdatasync(int fd) { return synchronise(fd, SYS_fdatasync); }

ssize_t write(int fd, const void *bytes, size_t count) {
    return fails(fd) ? -1 : syscall(SYS_write, fd, bytes, count);
}

ssize_t pwrite(int fd, const void *bytes, size_t count, off_t at) {
    return fails(fd) ? -1 : syscall(SYS_pwrite64, fd, bytes, count, at);
}

ssize_t pwrite64(int fd, const void *bytes, size_t count, off64_t at) { return pwrite(fd, bytes, count, at); }

int ftruncate(int fd, off_t length) { return fails(fd) ? -1 : syscall(SYS_ftruncate, fd, length); }

int ftruncate64(int fd, off64_t length) { return ftruncate(fd, length); }

static int refuses_lock(int fd, int command) {
    char path[PATH_MAX] = "";
    if ((command != F_SETLK && command != F_SETLKW) || !getenv("FAULT_NO_SHM_LOCKS")) return 0;
    kind_of(fd, path);
    return strncmp(path, board, strlen(board)) == 0 && strcmp(path + strlen(path) - 4, "-shm") == 0;
}

int fcntl(int fd, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (refuses_lock(fd, command)) {
        errno = ENOLCK;
        return -1;
    }
    return ((int (*)(int, int, ...)) dlsym(RTLD_NEXT, "fcntl"))(fd, command, argument);
}

int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));
