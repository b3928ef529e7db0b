"""Before Linux 6.12 Landlock does not scope signals, so the supervisor vets each one."""

import errno
import fcntl
import os
import struct
from contextlib import suppress

_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTICE = struct.Struct("QIIiIQ6Q")


def vet_signal(listener: int, group: int) -> None:
    """Lets one waiting kill, tkill or tgkill go ahead if it is aimed inside the sandbox."""
    notice = bytearray(_NOTICE.size)
    # The sender may be killed at any point, which withdraws its request.
    with suppress(OSError):
        fcntl.ioctl(listener, _RECEIVE, notice)
        fields = _NOTICE.unpack(notice)
        (target,) = struct.unpack("i", struct.pack("I", fields[6] & 0xFFFFFFFF))
        try:
            inside = target in (0, -group) or (target > 0 and os.getpgid(target) == group)
            error = 0 if inside else errno.EPERM
        except ProcessLookupError:
            error = errno.ESRCH
        reply = struct.pack("QqiI", fields[0], 0, -error, 0 if error else _CONTINUE)
        fcntl.ioctl(listener, _SEND, reply)
