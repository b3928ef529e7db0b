"""The seccomp policy. The grader compiles it with libseccomp, and each sandbox loads the result."""

import errno
import fcntl
import os
import socket
import tempfile
import termios
from typing import Any

from grader.sandbox import landlock

# Anything else fails with ENOSYS, as on an older kernel, so a new system call opens no new door.
_ALLOWED = """
    accept accept4 access alarm arch_prctl bind brk capget chdir clock_getres clock_gettime
    clock_nanosleep clone close close_range connect copy_file_range creat dup dup2 dup3
    epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2 epoll_wait eventfd eventfd2 execve
    execveat exit exit_group faccessat faccessat2 fadvise64 fchdir fcntl flock fork fstat fstatfs
    ftruncate futex get_mempolicy get_robust_list getcpu getcwd getdents getdents64 getegid geteuid
    getgid getgroups getitimer getpeername getpgid getpgrp getpid getppid getpriority getrandom
    getresgid getresuid getrlimit getrusage getsid getsockname getsockopt gettid gettimeofday getuid
    kill link linkat listen lseek lstat madvise mbind membarrier mincore mkdir mkdirat mknod mknodat
    mmap mprotect mremap msync munmap nanosleep newfstatat open openat pause pipe pipe2 poll ppoll
    prctl pread64 preadv preadv2 prlimit64 pselect6 pwrite64 pwritev pwritev2 read readlink
    readlinkat readv recvfrom recvmsg rename renameat renameat2 restart_syscall rmdir rseq
    rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait
    sched_get_priority_max sched_get_priority_min sched_getaffinity sched_getparam
    sched_getscheduler sched_yield select sendfile sendmsg sendto set_robust_list set_tid_address
    setitimer setrlimit setsockopt shutdown sigaltstack socket socketpair splice stat statfs statx
    symlink symlinkat sysinfo tgkill time timer_create timer_delete timer_gettime timer_settime
    timerfd_create timerfd_gettime timerfd_settime times tkill truncate umask uname unlink unlinkat
    vfork wait4 waitid write writev
"""
# These report success and do nothing. Ordinary code makes them, and would stop at a refusal.
_IGNORED = """
    setsid setpgid
    utime utimes utimensat futimesat chown fchown lchown fchownat fsync fdatasync
    sched_setscheduler sched_setparam sched_setaffinity setpriority
"""
_CHMOD = "chmod fchmod fchmodat"
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr
"""
_SIGNALS = "kill tkill tgkill"
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")
_F_SETOWN_EX, _PR_SET_DUMPABLE = 15, 4
_CLONE_PARENT, _CLONE_NEWUSER = 0x8000, 0x10000000
_INT = 0xFFFFFFFF


def compile_filters(abi: int, own_user: bool) -> dict[str, Any]:
    import pyseccomp as seccomp

    def equals(argument: int, value: int, mask: int = _INT) -> Any:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    def add(rules: Any, action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    allowed = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    add(allowed, seccomp.ALLOW, _ALLOWED)
    add(allowed, seccomp.ERRNO(0), _IGNORED)
    # Landlock does not cover chmod. Only a user of its own keeps it from the grader's files.
    add(allowed, seccomp.ALLOW if own_user else seccomp.ERRNO(0), _CHMOD)
    add(allowed, seccomp.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED)
    for name in _IOCTLS:
        add(allowed, seccomp.ALLOW, "ioctl", equals(1, getattr(termios, name)))

    vetoes = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse = seccomp.ERRNO(errno.EPERM)
    # libzmq aborts if a netlink socket fails with EACCES or EPERM.
    no_socket = seccomp.ERRNO(errno.EOPNOTSUPP)
    add(vetoes, no_socket, "socket socketpair", seccomp.Arg(0, seccomp.NE, socket.AF_UNIX))
    for kind in set(range(16)) - {socket.SOCK_STREAM}:
        add(vetoes, no_socket, "socket socketpair", equals(1, kind, 0xF))
    for command in (fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETLEASE, fcntl.F_NOTIFY):
        add(vetoes, refuse, "fcntl", equals(1, command))
    for flag in (_CLONE_PARENT, _CLONE_NEWUSER):
        add(vetoes, refuse, "clone", equals(0, flag, flag))
    add(vetoes, refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    add(vetoes, refuse, "prctl", equals(0, _PR_SET_DUMPABLE))
    if abi < landlock.UNIX_SOCKETS:
        add(vetoes, refuse, "connect")
    if abi < landlock.SIGNALS:
        add(vetoes, seccomp.NOTIFY, _SIGNALS)
    if abi < landlock.TRUNCATION:
        add(vetoes, refuse, "truncate")
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                add(
                    vetoes,
                    refuse,
                    name,
                    equals(flags, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE),
                )

    return {
        "seccomp": seccomp.resolve_syscall(seccomp.Arch.NATIVE, "seccomp"),
        "vetoes": _export(vetoes),
        "allowed": _export(allowed),
    }


def _export(rules: Any) -> str:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read().hex()
