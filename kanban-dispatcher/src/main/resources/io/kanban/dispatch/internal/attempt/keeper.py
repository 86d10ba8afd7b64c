# The keeper for Linux with Python 3.8 or later. It does what keeper.sh does, but starts no process for a job except the
# worker: posix_spawn makes the session without a fork or setsid, and one copier serves job after job.
# Where it cannot work, it exits without answering "ready".

# These two are what os and signal wrap. Importing the wrappers would double the time that a keeper takes to start.
import _signal as signal
import posix

import errno
import select
import sys

# The name of the witness lock file, and the suffix of the file for a job's standard output, if it has one.
WITNESS, STDOUT_SUFFIX = (argument.encode() for argument in sys.argv[-2:])
KEEPER = posix.getpid()
JOBS, REPORTS, WITNESS_LOCK = 0, 1, 9
APPEND = posix.O_WRONLY | posix.O_APPEND
SHUTDOWN_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
RESET_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}
# How long the report of an exit waits for the copier. It is needed in full only if the job left a process behind.
COPIER_PATIENCE_SECONDS = 0.05
MISSING_OUTPUT = b"[kanban] output is missing: the log could not be written\n"


def send(pipe, message):
    write(pipe, len(message).to_bytes(4, "big") + message)


def receive(pipe):
    """Reads a length in four bytes, and then that much text. Half a message, from a sender that died, gives None."""
    data = b""
    while len(data) < 4 + int.from_bytes(data[:4], "big"):
        more = posix.read(pipe, 65536)
        if not more:
            return None
        data += more
    return data[4:]


def write(descriptor, data):
    """Returns whether all of it was written."""
    try:
        while data:
            data = data[posix.write(descriptor, data) :]
        return True
    except OSError:
        return False


def open_first(flags, *paths):
    """The first of these that can be opened, or None."""
    for path in paths:
        try:
            return posix.open(path, flags, 0o666)
        except OSError:
            pass
    return None


def close(*descriptors):
    for descriptor in descriptors:
        if descriptor is not None:
            posix.close(descriptor)


class Copier:
    """Appends jobs' output to their logs. It is a process of its own, so a log stays whole if the keeper is killed.

    Jobs write to its pipe because opening /dev/stderr reopens the file behind it, which would empty the log. Only the
    copier holds the read end, so a job whose copier is killed gets an error instead of blocking for ever.
    """

    def __init__(self):
        output, unused = posix.pipe()
        close(unused)
        requests, self.requests = posix.pipe()
        self.answers, answers = posix.pipe()
        self.pid = posix.fork()
        if self.pid == 0:
            try:
                close(self.requests, self.answers, JOBS, REPORTS, None if WITNESS == b"-" else WITNESS_LOCK)
                self.serve(output, requests, answers)
                posix._exit(0)
            finally:
                posix._exit(1)
        close(output, requests, answers)
        self.output_path = b"/proc/%d/fd/%d" % (self.pid, output)

    @staticmethod
    def serve(output, requests, answers):
        for request in iter(lambda: receive(requests), None):
            descriptor, path = request.split(b"\0")
            # The keeper's descriptor leads to the log even if the project has just been moved.
            through_keeper = [b"/proc/%d/fd/%s" % (KEEPER, descriptor)] if posix.getppid() == KEEPER else []
            log = open_first(APPEND, *through_keeper, path)
            whole = log is not None
            # It reads on after a failure, or a full disk would block the job.
            for data in iter(lambda: posix.read(output, 65536), b""):
                whole = whole and write(log, data)
            if not whole and log is not None:
                write(log, MISSING_OUTPUT)
            close(log)
            write(answers, b"\n")

    def begin(self, log, log_path):
        """Returns the pipe's write end, or None if the copier is dead. It copies until every writer has closed that."""
        output = open_first(posix.O_WRONLY, self.output_path)
        if output is not None:
            send(self.requests, b"%d\0%s" % (log, log_path))
        return output

    def has_finished(self):
        """If it has, no process of the last job can write into the next one's log."""
        ready, _, _ = select.select([self.answers], [], [], COPIER_PATIENCE_SECONDS)
        return bool(ready and posix.read(self.answers, 1))

    def dismiss(self):
        """Waits until it has finished its job and ended. Returns False if it was killed."""
        close(self.requests, self.answers)
        return posix.waitpid(self.pid, 0)[1] == 0


def inherited_environment():
    """Python may add to its own environment, so this reads the one that it was started with."""
    with open("/proc/self/environ", "rb") as file:
        variables = dict(entry.split(b"=", 1) for entry in file.read().split(b"\0") if b"=" in entry)
    for name in (b"kanban_script", b"OLDPWD"):
        variables.pop(name, None)
    return variables


def take_signals():
    """Whether HUP, INT or TERM has come since the last call."""
    came = False
    while signal.sigtimedwait(SHUTDOWN_SIGNALS, 0):
        came = True
    return came


def uptime():
    return posix.pread(UPTIME, 64, 0).split()[0]


def is_shortage(failure):
    return getattr(failure, "errno", None) in (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


def spawn(program, argv, environment, stdout, stderr):
    streams = [(posix.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate((NULL, stdout, stderr))]
    return posix.posix_spawn(
        program, argv, environment, file_actions=streams, setsid=True, setsigmask=(), setsigdef=RESET_SIGNALS
    )


def start_worker(output, log_path, directory, program, variables, argv):
    stdout = None
    try:
        posix.chdir(directory)
        environment = {**ENVIRONMENT, b"PWD": posix.getcwdb(), **variables}
        if STDOUT_SUFFIX:
            stdout = posix.open(log_path + STDOUT_SUFFIX, APPEND | posix.O_CREAT, 0o666)
        streams = (output if stdout is None else stdout, output)
        try:
            return spawn(program, argv, environment, *streams)
        except OSError as refused:
            if is_shortage(refused):
                raise
            # A shell runs a script that names no interpreter. Otherwise it says what is wrong, and exits 126 or 127.
            return spawn(b"/bin/sh", [b"sh", b"-c", b'exec "$0" "$@"', program, *argv[1:]], environment, *streams)
    finally:
        close(stdout)
        posix.chdir("/")


def run_worker(run, output, *command):
    """Returns the exit code."""
    # If the keeper is killed before it has recorded the worker, this line tells that the command may be running.
    if not write(run, b"starting %s %s\n" % (uptime(), WITNESS)):
        return 2
    try:
        worker = start_worker(output, *command)
    except (OSError, ValueError) as failure:
        write(output, b"[kanban] %s\n" % str(failure).encode(errors="replace"))
        write(run, b"unstarted shortage\n" if is_shortage(failure) else b"unstarted\n")
        return 126
    write(run, b"process %d %s %s\n" % (worker, start_ticks(worker), WITNESS))
    status = posix.waitpid(worker, 0)[1]
    return 128 + posix.WTERMSIG(status) if posix.WIFSIGNALED(status) else posix.WEXITSTATUS(status)


def start_ticks(pid):
    stat = open_first(posix.O_RDONLY, b"/proc/%d/stat" % pid)
    if stat is None:
        return b"0"
    fields = posix.read(stat, 1024).rpartition(b")")[2].split(None, 20)
    close(stat)
    return fields[19]


def record_exit(run, run_path, line):
    """If a copy of the board has replaced the run file, the line goes there too.

    Should that file belong to another run, its readers skip the line, which names this keeper.
    """
    write(run, line)
    try:
        own, present = posix.fstat(run), posix.stat(run_path)
        if (own.st_dev, own.st_ino) != (present.st_dev, present.st_ino):
            replacement = posix.open(run_path, APPEND)
            write(replacement, line)
            close(replacement)
    except OSError:
        pass


def run_job(job, copier):
    """Returns the copier for the next job.

    NULs separate a job's fields: the run file, the log, the directory, the program's path, the number of variables,
    each variable's name and value, and the command's words.
    """
    run_path, log_path, directory, program, count, *rest = job.split(b"\0")
    split = 2 * int(count)
    variables, argv = dict(zip(rest[:split:2], rest[1:split:2])), rest[split:]
    take_signals()
    # Kept open, so that the exit reaches the run file even if the project is moved meanwhile.
    run = open_first(APPEND, run_path, "/dev/null")
    log = open_first(APPEND | posix.O_CREAT, log_path)
    output = None if log is None else copier.begin(log, log_path)
    code = 2 if output is None else run_worker(run, output, log_path, directory, program, variables, argv)
    close(output)
    exit_line = b"exit %d %s %d %d" % (code, uptime(), take_signals(), KEEPER)
    record_exit(run, run_path, b"%s %d\n" % (exit_line, copier.pid))
    close(run)
    if log is None or copier.has_finished():
        write(REPORTS, exit_line + b" 0\n")
        close(log)
        return copier
    # The dispatcher sends no other job while the copier that it is told of lives.
    write(REPORTS, b"%s %d\n" % (exit_line, copier.pid))
    if not copier.dismiss() and output is not None:
        write(log, MISSING_OUTPUT)
    close(log)
    return Copier()


def main():
    copier = Copier()
    # Both fail on a system that lacks what every job needs.
    close(posix.open(copier.output_path, posix.O_WRONLY))
    posix.waitpid(spawn(b"/bin/sh", [b"sh", b"-c", b":"], {}, NULL, NULL), 0)
    write(REPORTS, b"ready\n")
    for job in iter(lambda: receive(JOBS), None):
        copier = run_job(job, copier)
    copier.dismiss()


# A shutdown signals every process. The keeper survives it, to record the worker's exit and that a signal came.
signal.pthread_sigmask(signal.SIG_BLOCK, SHUTDOWN_SIGNALS)
ENVIRONMENT = inherited_environment()
NULL = posix.open("/dev/null", posix.O_RDWR)
UPTIME = posix.open("/proc/uptime", posix.O_RDONLY)
main()
