"""Gives up what namespaces leave open, for good, then runs the program on the second line of the input."""

import ctypes
import errno
import json
import os
import resource
import struct
import sys

# System call numbers on x86-64 and arm64.
ARCHITECTURE = (0xC000003E, 0xC00000B7)
CLONE = (56, 220)
CLONE3 = (435, 435)
DENIED = {
    # The memory limit is for one process, so there is only one.
    "fork": (57, None),
    "vfork": (58, None),
    # These hold memory outside its address space.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "socket": (41, 198),
    "socketpair": (53, 199),
    # These open up parts of the kernel that no analysis needs.
    "unshare": (272, 97),
    "setns": (308, 268),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}


def main():
    for name, limit in json.loads(sys.argv[1]).items():
        resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))
    install(seccomp_filter(["x86_64", "aarch64"].index(os.uname().machine)))
    sys.stdin.buffer.readline()
    exec(compile(json.loads(sys.stdin.buffer.readline()), "<runner>", "exec"), {"__name__": "__main__"})


def seccomp_filter(machine):
    """Classic BPF: each instruction is (operation, skip if true, skip if false, operand)."""
    load, equals, at_least, has_bits, give = 0x20, 0x15, 0x35, 0x45, 0x06
    allow, deny, unknown = [(give, 0, 0, v) for v in (0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS)]
    x32_calls, clone_thread = 0x40000000, 0x10000
    program = [(load, 0, 0, 4), (equals, 1, 0, ARCHITECTURE[machine]), deny]
    program += [(load, 0, 0, 0), (at_least, 0, 1, x32_calls), deny]
    for numbers in DENIED.values():
        if numbers[machine] is not None:
            program += [(equals, 0, 1, numbers[machine]), deny]
    # A filter cannot read clone3's flags. Told that it is unknown, the C library uses clone.
    program += [(equals, 0, 1, CLONE3[machine]), unknown]
    return program + [(equals, 0, 3, CLONE[machine]), (load, 0, 0, 16), (has_bits, 1, 0, clone_thread), deny, allow]


def install(program):
    instructions = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(instructions))
    set_seccomp, filter_mode = 22, ctypes.c_ulong(2)
    if ctypes.CDLL(None, use_errno=True).prctl(set_seccomp, filter_mode, header) != 0:
        raise OSError(ctypes.get_errno(), "The seccomp filter was refused")


main()
